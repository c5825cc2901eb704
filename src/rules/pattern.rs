//! Reads a parsed pattern, and rewrites it for logs whose white space is not as it was printed.

use regex_syntax::hir::{Capture, Class, Dot, Hir, HirKind, Look, Repetition};

/// What a pattern says about where a line that matches it ends.
#[derive(Clone, Copy)]
pub struct Extent {
    /// Whether a match may run to the end of the line.
    pub may_end_line: bool,
    /// Whether every match does, and ends in something more definite than "anything".
    pub ends_line: bool,
    /// Whether it has "anything" in it, which may have matched across many lost line breaks.
    pub is_loose: bool,
}

impl Extent {
    pub fn of(pattern: &Hir) -> Self {
        let ends_line = match pattern.kind() {
            HirKind::Concat(parts) => match &parts[..] {
                [.., last, end] => *end == Hir::look(Look::End) && !ends_in_anything(last),
                _ => false,
            },
            _ => false,
        };
        let is_loose = |part: &Hir| matches!(part.kind(), HirKind::Repetition(any) if any.min == 0 && is_anything(any));
        Self {
            may_end_line: pattern.properties().look_set().contains(Look::End),
            ends_line,
            is_loose: has_part(pattern, &is_loose),
        }
    }
}

/// Classes such as `\w` know ASCII alone, and any other text is matched as bytes. Fails with the reason.
pub fn parse(pattern: &str) -> Result<Hir, String> {
    let mut parser = regex_syntax::ParserBuilder::new().unicode(false).utf8(false).build();
    parser.parse(pattern).map_err(|error| match error {
        regex_syntax::Error::Parse(error) => error.kind().to_string(),
        regex_syntax::Error::Translate(error) => error.kind().to_string(),
        other => other.to_string(),
    })
}

pub fn has_capture(pattern: &Hir, is_named: &dyn Fn(&str) -> bool) -> bool {
    has_part(
        pattern,
        &|part| matches!(part.kind(), HirKind::Capture(Capture { name: Some(name), .. }) if is_named(name)),
    )
}

pub fn has_text(pattern: &Hir, text: &[u8]) -> bool {
    let holds = |literal: &[u8]| literal.windows(text.len()).any(|part| part == text);
    has_part(pattern, &|part| matches!(part.kind(), HirKind::Literal(literal) if holds(&literal.0)))
}

fn has_part(pattern: &Hir, is_it: &dyn Fn(&Hir) -> bool) -> bool {
    is_it(pattern) || pattern.kind().subs().iter().any(|part| has_part(part, is_it))
}

fn ends_in_anything(pattern: &Hir) -> bool {
    match pattern.kind() {
        HirKind::Repetition(repetition) if is_anything(repetition) => repetition.greedy,
        other => other.subs().last().is_some_and(ends_in_anything),
    }
}

fn is_anything(repetition: &Repetition) -> bool {
    repetition.max.is_none() && *repetition.sub == Hir::dot(Dot::AnyByteExceptLF)
}

/// Spaces at the end of a line, as text copied from a terminal has, then change nothing.
pub fn allow_padding(pattern: Hir) -> Hir {
    if !pattern.properties().look_set().contains(Look::End) {
        return pattern;
    }
    let padded = |parts: Vec<Hir>| parts.into_iter().map(allow_padding).collect();
    match pattern.into_kind() {
        HirKind::Concat(parts) => Hir::concat(padded(parts)),
        HirKind::Alternation(choices) => Hir::alternation(padded(choices)),
        HirKind::Repetition(repetition) => {
            Hir::repetition(Repetition { sub: allow_padding(*repetition.sub).into(), ..repetition })
        }
        HirKind::Capture(capture) => Hir::capture(Capture { sub: allow_padding(*capture.sub).into(), ..capture }),
        _ => {
            let spaces = Repetition { min: 0, max: None, greedy: true, sub: Hir::literal(*b" ").into() };
            Hir::concat(vec![Hir::repetition(spaces), Hir::look(Look::End)])
        }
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
