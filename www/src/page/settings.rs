//! What the reader has chosen, remembered where the browser has storage.

use buildfold_core::view::Gutter;

use crate::glue;

const KEY: &str = "buildfold.settings";

/// Stored by users: a field may be added, but none renamed.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Settings {
    pub theme: Theme,
    pub wrap: bool,
    pub time: Gutter,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Theme {
    #[default]
    Auto,
    Light,
    Dark,
}

impl Settings {
    pub fn load() -> Self {
        let stored = glue::window().local_storage().ok().flatten().and_then(|storage| storage.get_item(KEY).ok()?);
        // Three fields are not worth a JSON library in the download.
        let stored = stored.and_then(|json| js_sys::JSON::parse(&json).ok()).unwrap_or_default();
        let field = |name: &str| js_sys::Reflect::get(&stored, &name.into()).unwrap_or_default();
        let [theme, time] = ["theme", "time"].map(|name| field(name).as_string().unwrap_or_default());
        Self { theme: Theme::named(&theme), wrap: field("wrap").is_truthy(), time: Gutter::from_key(&time) }
    }

    /// Stores what differs from `before`, as another tab may have changed the rest. Returns whether it could.
    pub fn save_changes(self, before: Self) -> bool {
        let stored = Self::load();
        let theme = if self.theme == before.theme { stored.theme } else { self.theme }.name();
        let wrap = if self.wrap == before.wrap { stored.wrap } else { self.wrap };
        let time = if self.time == before.time { stored.time } else { self.time }.key();
        let json = format!(r#"{{"theme":"{theme}","wrap":{wrap},"time":"{time}"}}"#);
        glue::window().local_storage().ok().flatten().is_some_and(|storage| storage.set_item(KEY, &json).is_ok())
    }
}

impl Theme {
    pub const ALL: [(Self, &str); 3] = [(Self::Auto, "System"), (Self::Light, "Light"), (Self::Dark, "Dark")];

    /// Its CSS class, and its value in the `theme` attribute.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Light => "light",
            Self::Dark => "dark",
        }
    }

    pub fn named(name: &str) -> Self {
        [Self::Light, Self::Dark].into_iter().find(|theme| theme.name() == name).unwrap_or_default()
    }
}
