//! Rewrites a pattern so that spaces at the end of a line, as text copied from a terminal has, change nothing.

use regex_syntax::hir::{Capture, Hir, HirKind, Look, Repetition};

pub fn allow_padding(pattern: &Hir) -> Hir {
    match pattern.kind() {
        _ if !pattern.properties().look_set().contains(Look::End) => pattern.clone(),
        HirKind::Repetition(repetition) => Hir::repetition(repetition.with(allow_padding(&repetition.sub))),
        HirKind::Capture(capture) => {
            Hir::capture(Capture { sub: allow_padding(&capture.sub).into(), ..capture.clone() })
        }
        HirKind::Concat(parts) => Hir::concat(parts.iter().map(allow_padding).collect()),
        HirKind::Alternation(choices) => Hir::alternation(choices.iter().map(allow_padding).collect()),
        _ => {
            let spaces = Repetition { min: 0, max: None, greedy: true, sub: Hir::literal(*b" ").into() };
            Hir::concat(vec![Hir::repetition(spaces), Hir::look(Look::End)])
        }
    }
}
