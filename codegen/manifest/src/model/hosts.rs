use dcc_contract::hint::suggest;
use dcc_templates::host::Host;

/// The built-in hosts, and those that a project declares.
#[derive(Clone, Debug, Default)]
pub struct Hosts {
    pub declared: Vec<Host>,
}

impl Hosts {
    pub fn iter(&self) -> impl Iterator<Item = &Host> + Clone {
        Host::built_in().iter().chain(&self.declared)
    }

    /// Finds a host however its name is typed: `Blender`, `3ds Max`, `substance-painter`.
    pub fn find(&self, name: &str) -> Result<&Host, String> {
        let fold = |name: &str| name.to_lowercase().replace([' ', '_', '-'], "");
        let wanted = fold(name);
        self.iter()
            .find(|host| host.spellings().chain([&*host.title]).any(|known| fold(known) == wanted))
            .ok_or_else(|| suggest(name, self.iter().map(|host| &*host.id)))
    }
}
