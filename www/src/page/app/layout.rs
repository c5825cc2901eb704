//! Lays the parts of the page out, and hands each what it shows.

use buildfold_core::report::link::Screen;
use buildfold_core::view::Filter;
use yew::prelude::*;

use super::App;
use crate::batch::{self, Table};
use crate::cause::CauseBar;
use crate::compare::Comparison;
use crate::pane::Pane;
use crate::panels::SidePanel;
use crate::settings::Theme;
use crate::toolbar::Toolbar;
use crate::{dialogs, first_lines, notices, welcome};

impl App {
    pub(super) fn lay_out(&self) -> Html {
        let (state, send, client) = (&self.state, &self.send, &self.client);
        let link = &state.place.link;
        let theme = if state.host_theme == Theme::Auto { state.settings.theme } else { state.host_theme };
        let is_comparing = state.contrast.is_some() && link.screen == Screen::Comparison;
        let table = state.table();
        let class = classes!(
            "app",
            theme.name(),
            state.is_panel_open.then_some("panel-open"),
            (state.document.is_none() && table.is_none()).then_some("empty"),
            table.map(|_| "tabled"),
            is_comparing.then_some("comparing"),
        );
        let name = state.document.as_ref().map(|document| document.source.name.clone());
        html! {
            <div {class} ref={&self.root} title="">
                <Toolbar table={table.cloned()} document={state.document.clone()} place={&state.place} hits={state.frame.hits}
                    phase={state.frame.current.as_ref().map(|header| header.id.clone())} has_times={state.frame.has_times}
                    has_baseline={state.contrast.is_some()} settings={state.settings} is_panel_open={state.is_panel_open}
                    search_box={&self.search_box} {send} />
                { notices::view(state, send) }
                if let (Some(batch), Some(document), None) = (&state.batch, &state.document, table) { { batch::bar(batch, document, send) } }
                if let Some(document) = &state.document { <CauseBar key={document.serial} {document} {send} /> }
                <div class="body">
                    if let Some(document) = &state.document { <SidePanel batch={state.batch.clone()} {document} frame={&state.frame} {client} {send} /> }
                    <Pane unfinished_line={state.document.as_ref().and_then(|document| document.unfinished_line.clone())} attachments={self.attachments} note={link.note.clone()} overview={state.overview.clone().filter(|_| link.filter == Filter::None)} frame={&state.frame} epoch={state.epoch} wrap={state.settings.wrap} filter={link.filter.clone()}
                        name={name.filter(|_| table.is_none())} is_page={self.is_page()} {client} {send} />
                    if let (Some(contrast), Some(document)) = (&state.contrast, &state.document) {
                        <Comparison key={document.serial} {contrast} {document} is_shown={is_comparing} {client} {send} />
                    }
                    if state.document.is_none() && table.is_none() {
                        { welcome::view(send) }
                        if state.progress.is_some() { { first_lines::view(&state.first_lines) } }
                    }
                    if let Some(batch) = &state.batch { <Table key={batch.name.clone()} {batch} place={&state.place} is_shown={table.is_some()} is_page={self.is_page()} {send} /> }
                </div>
                { dialogs::view(state, send) }
                <div class="toast" role="status">{ state.toast.clone().filter(|_| state.dialog.is_none()).unwrap_or_default() }</div>
                if state.is_dragged_over { { self.drop_cover() } }
                { self.file_picker() }
            </div>
        }
    }

    fn drop_cover(&self) -> Html {
        html! {
            <div class="drop-cover">
                <div>{ "Drop to open" }</div>
                if self.state.document.as_ref().is_some_and(|document| document.is_complete) {
                    <div class="baseline">{ "Drop a good build to compare" }</div>
                }
            </div>
        }
    }
}
