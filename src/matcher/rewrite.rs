//! Rewrites patterns for logs whose white space is not as it was printed.

use regex_syntax::hir::{Capture, Class, Hir, HirKind, Look, Repetition};

/// Spaces at the end of a line, as text copied from a terminal has, then change nothing.
pub fn allow_padding(pattern: &Hir) -> Hir {
    match pattern.kind() {
        HirKind::Look(Look::End) => {
            let spaces = Repetition { min: 0, max: None, greedy: true, sub: Hir::literal(*b" ").into() };
            Hir::concat(vec![Hir::repetition(spaces), Hir::look(Look::End)])
        }
        _ if pattern.properties().look_set().contains(Look::End) => with_parts(pattern, allow_padding),
        _ => pattern.clone(),
    }
}

/// For text in which every run of white space, line breaks included, became one space.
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
        _ => with_parts(pattern, relax),
    }
}

fn with_parts(pattern: &Hir, rewrite: fn(&Hir) -> Hir) -> Hir {
    match pattern.kind() {
        HirKind::Repetition(repetition) => Hir::repetition(repetition.with(rewrite(&repetition.sub))),
        HirKind::Capture(capture) => Hir::capture(Capture { sub: rewrite(&capture.sub).into(), ..capture.clone() }),
        HirKind::Concat(parts) => Hir::concat(parts.iter().map(rewrite).collect()),
        HirKind::Alternation(choices) => Hir::alternation(choices.iter().map(rewrite).collect()),
        _ => pattern.clone(),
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
