//! Names each phase by a path that is the same in the next build of the same package.

use std::fmt::Write;
use std::ops::Range;

use foldhash::HashMap;

use crate::evidence::{Node, Shape};
use crate::rules::{Activity, RuleSet};
use crate::secrets::Masker;
use crate::text::shortened;

/// How much of a title is shown, and goes into an id.
pub const MAX_TITLE_CHARS: usize = 120;
const MAX_SLUG_BYTES: usize = 48;

/// The last part of each phase's id.
pub struct Ids {
    pub masked: Names,
    /// If a title has a secret in it. Stored links may name a phase so.
    pub unmasked: Option<Names>,
}

/// A name for each phase, which none of its siblings has.
pub struct Names {
    text: String,
    spans: Vec<Range<usize>>,
}

type Children<'a> = &'a dyn Fn(usize) -> &'a [usize];

impl Ids {
    pub fn new(nodes: &[Node], children: Children, rules: &RuleSet) -> Self {
        let mut masker = Masker::new(rules);
        let masked = Names::new(nodes, children, &mut |title, slugs| add_slug(&masker.mask(title), slugs));
        Self { masked, unmasked: (masker.take_count() > 0).then(|| Names::new(nodes, children, &mut add_slug)) }
    }
}

impl Names {
    pub fn get(&self, phase: usize) -> &str {
        &self.text[self.spans[phase].clone()]
    }

    fn new(nodes: &[Node], children: Children, add_slug: &mut dyn FnMut(&str, &mut String)) -> Self {
        let slugs = Self::slugs(nodes, add_slug);
        let mut names = Self { text: String::new(), spans: vec![0..0; nodes.len()] };
        for siblings in (0..nodes.len()).map(children).filter(|siblings| !siblings.is_empty()) {
            // A numbered name may be another's slug, so it counts as a repeat of that.
            let rivals = if siblings.len() > 1 { siblings } else { &[] };
            let mut counts: HashMap<_, u32> = rivals.iter().map(|&phase| (slugs.get(phase), 0)).collect();
            for &phase in siblings {
                let start = names.text.len();
                names.text += slugs.get(phase);
                while let Some(count) = counts.get_mut(&names.text[start..]) {
                    *count += 1;
                    if *count == 1 {
                        break;
                    }
                    write!(names.text, "-{count}").ok();
                }
                names.spans[phase] = start..names.text.len();
            }
        }
        names
    }

    fn slugs(nodes: &[Node], add_slug: &mut dyn FnMut(&str, &mut String)) -> Self {
        /// Most logs with many phases have few titles. In the others, remembering them all would only cost.
        const MAX_REMEMBERED: usize = 10_000;
        let (mut text, mut known) = (String::new(), HashMap::<_, Range<usize>>::default());
        let span = |node| {
            known.get(title(node)).cloned().unwrap_or_else(|| {
                let start = text.len();
                add_slug(title(node), &mut text);
                known.extend((known.len() < MAX_REMEMBERED).then_some((title(node), start..text.len())));
                start..text.len()
            })
        };
        Self { spans: nodes.iter().map(span).collect(), text }
    }
}

/// What of a phase's title its id is made from.
fn title(node: &Node) -> &str {
    match (node.shape, node.format.map(|format| format.name)) {
        (Shape::Activity(Activity::Build), Some(tool)) if !tool.is_empty() => tool,
        (Shape::Activity(_), _) => node.title.split(' ').next().unwrap_or_default(),
        _ => &node.title,
    }
}

/// Leaves out versions and hashes, which the next build changes.
#[inline(never)]
fn add_slug(title: &str, slugs: &mut String) {
    let start = slugs.len();
    for word in shortened(title, MAX_TITLE_CHARS).split([' ', '/', '@']).map(without_version) {
        for part in word.split(|character: char| !character.is_alphanumeric() && !matches!(character, '_' | '.')) {
            let part = part.trim_matches('.');
            let is_hash = part.len() >= 7 && part.bytes().all(|byte| byte.is_ascii_hexdigit());
            if !part.is_empty() && !is_hash && slugs.len() - start + part.len() < MAX_SLUG_BYTES {
                slugs.extend((slugs.len() > start).then_some('-'));
                if part.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
                    slugs.push_str(part);
                } else {
                    slugs.extend(part.chars().flat_map(char::to_lowercase));
                }
            }
        }
    }
    if slugs.len() == start {
        slugs.push_str("step");
    }
}

/// `frob-1.2-r0` as `frob`, and `1.2` as nothing.
fn without_version(word: &str) -> &str {
    let is_version = |text: &str| {
        let rest = text.trim_prefix('v');
        rest.starts_with(|first: char| first.is_ascii_digit())
            && rest.trim_start_matches(|digit: char| digit.is_ascii_digit()).starts_with('.')
    };
    let version = (0..word.len()).find(|&at| word.as_bytes()[at] == b'-' && is_version(&word[at + 1..]));
    if is_version(word) { "" } else { &word[..version.unwrap_or(word.len())] }
}
