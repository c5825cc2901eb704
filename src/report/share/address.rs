//! Tells the addresses that must not be passed on.

use crate::formats::secrets::GRANTING_PATHS;
use crate::secrets::Masker;

/// A parameter grants access if one of its name's words ends in one of these.
const GRANTING_WORDS: &[&str] = &[
    "token",
    "sig",
    "signature",
    "key",
    "keyid",
    "secret",
    "credential",
    "auth",
    "authorization",
    "pass",
    "password",
    "jwt",
    "session",
    "sessionid",
    "expires",
];

/// Whether an address would hand its reader's access on to whoever gets it.
pub fn grants_access(address: &str, masker: &mut Masker) -> bool {
    let address = address.split('#').next().unwrap_or_default();
    let (place, query) = address.split_once('?').unwrap_or((address, ""));
    let has_user = place.split('/').nth(2).is_some_and(|host| host.contains('@'));
    has_user
        || GRANTING_PATHS.iter().any(|path| place.contains(path))
        || !masker.secrets(address).is_empty()
        || form_urlencoded::parse(query.as_bytes())
            .any(|(name, value)| is_granting(&name) || (value.contains("://") && grants_access(&value, masker)))
}

fn is_granting(parameter: &str) -> bool {
    let name = parameter.to_ascii_lowercase();
    name == "code" || name.split(['-', '_', '.']).any(|word| GRANTING_WORDS.iter().any(|ending| word.ends_with(ending)))
}

/// The scheme, host and port that an address starts with.
pub fn site(address: &str) -> &str {
    address.match_indices('/').nth(2).map_or(address, |(slash, _)| &address[..slash])
}
