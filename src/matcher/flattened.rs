//! Rewrites a pattern for text in which every run of white space, line breaks included, became one space.

use regex_syntax::hir::{Capture, Class, Hir, HirKind, Look, Repetition};

pub fn relax(pattern: &Hir) -> Hir {
    match pattern.kind() {
        HirKind::Repetition(repetition) if is_blank(&repetition.sub) && repetition.min == 0 => {
            Hir::repetition(Repetition { min: 0, max: Some(1), greedy: true, sub: Box::new(Hir::literal(*b" ")) })
        }
        _ if is_blank(pattern) => space(),
        HirKind::Literal(literal) => {
            let runs = literal.0.chunk_by(|a, b| a.is_ascii_whitespace() == b.is_ascii_whitespace());
            Hir::concat(
                runs.map(|run| if run[0].is_ascii_whitespace() { space() } else { Hir::literal(run) }).collect(),
            )
        }
        // The line may run on into one that no rule knows.
        HirKind::Look(Look::End) => Hir::alternation(vec![Hir::look(Look::End), Hir::literal(*b" ")]),
        HirKind::Repetition(repetition) => Hir::repetition(repetition.with(relax(&repetition.sub))),
        HirKind::Capture(capture) => Hir::capture(Capture { sub: Box::new(relax(&capture.sub)), ..capture.clone() }),
        HirKind::Concat(parts) => Hir::concat(parts.iter().map(relax).collect()),
        HirKind::Alternation(choices) => Hir::alternation(choices.iter().map(relax).collect()),
        HirKind::Empty | HirKind::Class(_) | HirKind::Look(_) => pattern.clone(),
    }
}

/// One space, or none at either end of the line, where indentation and padding are gone.
fn space() -> Hir {
    Hir::alternation(vec![Hir::literal(*b" "), Hir::look(Look::Start), Hir::look(Look::End)])
}

fn is_blank(pattern: &Hir) -> bool {
    match pattern.kind() {
        HirKind::Literal(literal) => literal.0.iter().all(u8::is_ascii_whitespace),
        HirKind::Class(Class::Bytes(class)) => class.iter().all(|range| range.end() <= b' '),
        HirKind::Repetition(repetition) => is_blank(&repetition.sub),
        _ => false,
    }
}
