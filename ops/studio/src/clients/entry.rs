//! Writes a server in a client's dialect, or says why it has no such form.

use anyhow::{Result, anyhow, ensure};
use serde_json::{Value, json};

use super::known::Client;
use super::server::{BEARER, Transport};
use super::variables::{Piece, Variables};

pub fn write(transport: &Transport, client: &Client) -> Result<Value> {
    let (dialect, title) = (&client.dialect, client.title);
    let is_named = dialect.variables == Variables::Named;
    let text = |key: &str, text: &[Piece]| -> Result<Value> {
        let refuse = |kind| anyhow!("`{key}` has {kind}, which {title} cannot take there");
        Ok(dialect.variables.write(text).map_err(refuse)?.into())
    };
    let typed = |kind| if dialect.is_typed { json!({"type": kind}) } else { json!({}) };
    match transport {
        Transport::Stdio { command, args, env, options } => {
            let mut entry = typed("stdio");
            entry["command"] = text("command", command)?;
            entry["args"] = args.iter().map(|arg| text("args", arg)).collect::<Result<_>>()?;
            let mut passed = Vec::new();
            for (name, value) in env {
                if is_named && *value == [Piece::Env(name.clone())] {
                    passed.push(name.as_str());
                } else {
                    entry["env"][name] = text(&format!("env.{name}"), value)?;
                }
            }
            if !passed.is_empty() {
                entry["env_vars"] = passed.into();
            }
            for (key, value) in options {
                ensure!(dialect.options.contains(&key.as_str()), "{title} has no `{key}`");
                entry[key] = text(key, value)?;
            }
            Ok(entry)
        }
        Transport::Network { kind, url, headers } => {
            takes_network(kind, client)?;
            let mut entry = typed(kind);
            entry["url"] = text("url", url)?;
            for (header, value) in headers {
                match &value[..] {
                    [Piece::Env(name)] if is_named => {
                        entry["env_http_headers"][header] = json!(name);
                    }
                    [Piece::Literal(scheme), Piece::Env(name)]
                        if is_named
                            && scheme == BEARER
                            && header.eq_ignore_ascii_case("authorization") =>
                    {
                        entry["bearer_token_env_var"] = json!(name);
                    }
                    _ => {
                        entry[dialect.headers_key][header] =
                            text(&format!("headers.{header}"), value)?;
                    }
                }
            }
            Ok(entry)
        }
    }
}

pub fn takes_network(kind: &str, client: &Client) -> Result<()> {
    let (known, title) = (client.dialect.network, client.title);
    ensure!(!known.is_empty(), "{title} erases all its servers when one has a `url`");
    ensure!(known.contains(&kind), "{title} has no `{kind}` transport");
    Ok(())
}
