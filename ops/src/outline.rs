//! What can be told of a JSON object whose values our parser refuses, such as `"\ud83d"`, `1e999`
//! or deep nesting. Whoever waits for it is still owed an answer.

use std::fmt;

use serde::de::{Deserialize, Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;

#[derive(Default)]
pub(crate) struct Outline {
    /// As it was written, since it may be the value that is refused.
    pub id: Option<Box<RawValue>>,
    keys: Vec<&'static str>,
}

/// The keys that tell one kind of message from another.
const KINDS: [&str; 3] = ["method", "result", "error"];

impl Outline {
    pub fn has(&self, key: &str) -> bool {
        self.keys.contains(&key)
    }
}

impl<'de> Deserialize<'de> for Outline {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Outline {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    /// What is skipped or kept raw is checked for its grammar alone.
    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(key) = map.next_key::<Box<RawValue>>()? {
            let key = serde_json::from_str::<String>(key.get()).unwrap_or_default();
            if key == "id" {
                self.id = map.next_value()?;
            } else {
                map.next_value::<IgnoredAny>()?;
                self.keys.extend(KINDS.into_iter().find(|kind| *kind == key));
            }
        }
        Ok(self)
    }
}
