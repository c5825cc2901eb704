//! Links that leave, and links that arrive with an excerpt.

use std::rc::Rc;

use buildfold_core::report::share::{self, Excerpt, Whereabouts};
use buildfold_core::secrets::Masker;
use buildfold_www::protocol::{Addresses, BatchText, Document, Event, Notice, Opening, Refusal, Sharing, Source};
use wasm_bindgen::JsValue;

use crate::formats::Formats;
use crate::open::Open;
use crate::session::with_session;

pub fn draft(open: &mut Open, sharing: Sharing) -> Event {
    let (place, baseline) = (open.link(), open.baseline.as_deref());
    let at = whereabouts(open, &sharing.addresses);
    let learn = || {
        let mut masker = open.build.masker();
        if let Some(baseline) = baseline {
            masker.learn_store(baseline.open.build.store());
        }
        masker
    };
    let masker = sharing.is_masked.then(|| open.masker.get_or_insert_with(learn));
    let changes = baseline.map_or_default(|baseline| baseline.compared.comparison.highlights());
    let draft = share::draft(&open.build, place, sharing.target, &at, &changes, masker);
    Event::Draft(sharing, draft.into())
}

pub fn batch_text(open: &Open, text: BatchText) -> Result<String, String> {
    let (batch, masker) = (open.files.told(false), &mut Masker::new(&open.formats.rules));
    match text {
        BatchText::Markdown => Ok(batch.triage.markdown(&batch.name, Some(masker))),
        BatchText::Csv => Ok(batch.triage.csv(Some(masker))),
        BatchText::Link(group, addresses) => {
            share::link_to_batch(&open.build, group, &whereabouts(open, &addresses), masker).ok_or_else(|| {
                "others cannot load these logs; `buildfold html` makes one page that holds them all".into()
            })
        }
    }
}

fn whereabouts(open: &Open, addresses: &Addresses) -> Whereabouts {
    Whereabouts {
        viewer: addresses.viewer.clone(),
        holder: addresses.holder.clone(),
        host: addresses.host.clone(),
        log: open.document.source.url.clone(),
        baseline: open.baseline_from_elsewhere().and_then(|baseline| baseline.document.source.url.clone()),
        name: open.document.source.name.clone(),
        file: open.document.file.clone(),
        formats: open.formats.own.clone(),
    }
}

pub fn open_excerpt(opening: &Opening) -> Result<JsValue, Refusal> {
    let (link, formats) = (&opening.link, Formats::built_in());
    let Excerpt { build, head, is_cut_off } = Excerpt::unpack(link, &formats.rules)?;
    let mut notices = vec![Notice::Excerpt(head.lines, head.changes)];
    notices.extend(is_cut_off.then(|| Notice::Link("the link is cut off, so the excerpt has lost its end".into())));
    with_session(|session| {
        session.interrupt_loading();
        let source = Source { name: "Excerpt".into(), ..Source::default() };
        let serial = session.loads;
        let document = Document { serial, origin: serial, source, notices, is_complete: true, ..Document::default() };
        let mut open = Open::new(build, opening.gutter, document, Rc::default(), formats);
        open.excerpt = link.excerpt.clone();
        session.reset_sight(&mut open);
        open.view.grow(&open.build);
        open.note = link.note.clone();
        // The place may lie in the part that a cut-off link has lost.
        open.view.follow(&open.build, link).ok();
        open.view.advance_search(&open.build, &mut || false);
        let replaced = session.open.replace(open);
        session.keep(replaced);
        session.tell_all(opening.arrival);
    });
    Ok(JsValue::UNDEFINED)
}
