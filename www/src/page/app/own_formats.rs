//! Which of the users' formats a log is read with.

use buildfold_www::protocol::{FormatFile, Refusal, Request};
use wasm_bindgen::JsValue;

use super::App;
use crate::formats::{self, Remembered};
use crate::state::Message;
use crate::{address, held, source};

impl App {
    /// Those that the address or the element names, then those of an exported page, then the reader's.
    pub(super) fn formats(&self) -> impl Future<Output = Vec<FormatFile>> + use<> {
        let mut named = if self.is_page() { address::parameters("format") } else { Vec::new() };
        named.extend(self.host.get_attribute("format").unwrap_or_default().split_whitespace().map(String::from));
        let urls: Vec<_> = named.iter().filter_map(|address| source::url(address).ok()).collect();
        let remembered = self.state.remembered_formats.iter().map(Remembered::to_file);
        let at_hand: Vec<_> = held::formats(&self.host).chain(remembered).collect();
        async move {
            let mut files = Vec::new();
            for url in urls {
                files.push(formats::fetch(&url).await);
            }
            files.extend(at_hand);
            files
        }
    }

    /// Takes what the reader dropped, picked or pasted: any formats first, and then the logs.
    pub(super) fn take_files(&mut self, source: JsValue) {
        self.state.is_dragged_over = false;
        self.state.format_faults.clear();
        let (files, logs) = formats::split(source);
        if files.is_empty() {
            return logs.map_or((), |logs| self.replace(logs));
        }
        let (client, send) = (self.client.clone(), self.send.clone());
        yew::platform::spawn_local(async move {
            let mut checked = Vec::new();
            for file in files {
                let file = formats::read(&file).await;
                checked.push(match client.0.ask(Request::CheckFormat(file.clone()), Vec::new()).await {
                    Ok(name) => Ok(Remembered {
                        name: name.as_string().unwrap_or_default(),
                        file: file.name,
                        text: file.text.unwrap_or_default(),
                    }),
                    Err(Refusal::Failed(reason)) => Err(reason),
                    Err(Refusal::Superseded) => return,
                });
            }
            send.emit(Message::FormatsChecked(checked, logs));
        });
    }

    pub(super) fn remember_formats(&mut self, checked: Vec<Result<Remembered, String>>, logs: Option<JsValue>) {
        let mut added = Vec::new();
        for format in checked {
            match format {
                Ok(format) => {
                    added.push(format.name.clone());
                    self.change_remembered(|all| {
                        all.retain(|other| other.name != format.name);
                        all.insert(0, format.clone());
                    });
                }
                Err(reason) => self.state.format_faults.push(reason),
            }
        }
        if !added.is_empty() && self.state.toast.is_none() {
            self.toast(format!("Logs are now read with the format {}", added.join(", ")));
        }
        match logs {
            Some(logs) => self.replace(logs),
            None if added.is_empty() => {}
            None => self.read_again(),
        }
    }

    pub(super) fn forget_format(&mut self, name: &str) {
        self.change_remembered(|all| all.retain(|format| format.name != name));
        self.read_again();
    }

    /// Reads the open log with the formats as they are now. One that is still being read is finished first.
    pub(super) fn read_again(&mut self) {
        if let Some(underway) = &mut self.underway {
            underway.has_stale_formats = true;
            return;
        }
        let Some(document) = self.state.document.clone() else { return };
        if !document.is_excerpt() {
            self.reopen(document.options.clone(), self.state.place.link.clone());
        }
    }

    /// Another tab may have changed what is stored.
    fn change_remembered(&mut self, change: impl Fn(&mut Vec<Remembered>)) {
        change(&mut self.state.remembered_formats);
        let mut stored = Remembered::load();
        change(&mut stored);
        if !Remembered::save(&stored) {
            self.toast("This page has no storage, so the format lasts only until it closes".into());
        }
    }
}
