//! Turns a log's own colours into CSS that is legible in both themes.

use crate::store::{Colour, Style};

type Rgb = [u8; 3];

const MIN_CONTRAST: f32 = 4.6;

struct Theme {
    /// Of the backgrounds that a row can have, the one nearest to the text.
    paper: Rgb,
    ink: Rgb,
    /// Black, red, green, yellow, blue, magenta, cyan and white; then their bright forms.
    basic: [u32; 16],
}

const LIGHT: Theme = Theme {
    paper: [0xFB, 0xE3, 0xE1],
    ink: [0x1D, 0x23, 0x2B],
    basic: [
        0x1D232B, 0xB8202A, 0x17702F, 0x7C5800, 0x0B58C2, 0x8A36B8, 0x0C6C78, 0xC9CFD6, //
        0x5A6470, 0xC42F2F, 0x1B7A35, 0x875F00, 0x1A66D1, 0x9840C6, 0x107582, 0xFFFFFF,
    ],
};
const DARK: Theme = Theme {
    paper: [0x1F, 0x30, 0x4A],
    ink: [0xD8, 0xDE, 0xE6],
    basic: [
        0x20262E, 0xFF7F76, 0x5BCB6C, 0xE2B344, 0x74B4FF, 0xCFA4FA, 0x52CAD4, 0xC3CBD5, //
        0x929CA9, 0xFFA39C, 0x82E091, 0xF0CC6E, 0x9FCBFF, 0xE0C2FF, 0x82DEE5, 0xFFFFFF,
    ],
};

/// The classes for a style's emphasis.
pub fn classes(style: &Style) -> impl Iterator<Item = &'static str> {
    let is_uncoloured = style.foreground.is_none() && style.background.is_none() && !style.inverse;
    let flags = [
        (style.bold, "bold"),
        (style.dim && is_uncoloured, "dim"),
        (style.italic, "italic"),
        (style.underline, "underline"),
        (style.strike, "strike"),
    ];
    flags.into_iter().filter_map(|(is_set, class)| is_set.then_some(class))
}

/// The declarations for a style's colours.
pub fn declarations(style: &Style) -> String {
    if style.foreground.is_none() && style.background.is_none() && !style.inverse {
        return String::new();
    }
    let [(light_ink, light_paper), (dark_ink, dark_paper)] = [&LIGHT, &DARK].map(|theme| theme.resolve(style));
    let both = |light: Rgb, dark: Rgb| {
        let hex = |[red, green, blue]: Rgb| format!("#{red:02x}{green:02x}{blue:02x}");
        format!("light-dark({},{})", hex(light), hex(dark))
    };
    let mut css = format!("color:{}", both(light_ink, dark_ink));
    if style.background.is_some() || style.inverse {
        css += &format!(";background:{}", both(light_paper, dark_paper));
    }
    css
}

impl Theme {
    fn resolve(&self, style: &Style) -> (Rgb, Rgb) {
        let ink = style.foreground.map_or(self.ink, |colour| self.rgb(colour));
        let paper = style.background.map_or(self.paper, |colour| self.rgb(colour));
        let (ink, paper) = if style.inverse { (paper, ink) } else { (ink, paper) };
        (legible(ink, paper), paper)
    }

    fn rgb(&self, colour: Colour) -> Rgb {
        match colour {
            Colour::Rgb(rgb) => rgb,
            Colour::Indexed(index @ ..16) => {
                let [_, rgb @ ..] = self.basic[usize::from(index)].to_be_bytes();
                rgb
            }
            Colour::Indexed(index @ 16..232) => {
                let cube = index - 16;
                [cube / 36, cube / 6 % 6, cube % 6].map(|level| if level == 0 { 0 } else { 55 + 40 * level })
            }
            Colour::Indexed(index) => [8 + 10 * (index - 232); 3],
        }
    }
}

/// Moves `ink` toward black or white, no further than it must go to stand out from `paper`.
fn legible(ink: Rgb, paper: Rgb) -> Rgb {
    const STEPS: u16 = 20;
    let pole = if contrast([0; 3], paper) > contrast([255; 3], paper) { 0 } else { 255 };
    let mixed = |step: u16| ink.map(|channel| ((u16::from(channel) * (STEPS - step) + pole * step) / STEPS) as u8);
    (0..STEPS).map(mixed).find(|&ink| contrast(ink, paper) >= MIN_CONTRAST).unwrap_or(mixed(STEPS))
}

/// As WCAG defines it.
fn contrast(one: Rgb, other: Rgb) -> f32 {
    let luminance = |rgb: Rgb| {
        let [red, green, blue] = rgb.map(|channel| match f32::from(channel) / 255.0 {
            low @ ..=0.04045 => low / 12.92,
            high => ((high + 0.055) / 1.055).powf(2.4),
        });
        0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05
    };
    let ratio = luminance(one) / luminance(other);
    ratio.max(1.0 / ratio)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_indexed_colour_is_legible_on_every_other() {
        let colours = || (0..=255).map(|index| Some(Colour::Indexed(index))).chain([None]);
        for (foreground, background) in colours().flat_map(|ink| colours().step_by(4).map(move |paper| (ink, paper))) {
            for theme in [&LIGHT, &DARK] {
                let (ink, paper) = theme.resolve(&Style { foreground, background, ..Style::default() });
                assert!(contrast(ink, paper) >= 4.5, "{foreground:?} on {background:?}");
            }
        }
    }
}
