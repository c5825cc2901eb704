//! The search box. What is typed in it runs ahead of the search that the worker holds.

use buildfold_core::report::wording::{counted, grouped, sentence};
use buildfold_core::view::{Action, Hits, Query, Stop};
use buildfold_www::protocol::Refusal;
use futures_channel::oneshot;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::parts::{icon, icon_button, toggle};
use crate::state::{self, Send, acting};

#[derive(Properties, PartialEq)]
pub struct Props {
    /// The search that the worker holds.
    pub query: Option<Query>,
    pub hits: Option<Hits>,
    /// How many logs it searches, if that is a whole batch.
    #[prop_or_default]
    pub logs: Option<usize>,
    pub input: NodeRef,
    pub send: Send,
}

#[derive(Default)]
pub struct SearchBox {
    typed: Query,
    /// Why that is no valid regex.
    fault: Option<String>,
    /// How many searches that were typed here have no answer yet.
    unanswered: u32,
}

pub enum Message {
    Typed(Query),
    Answered(Query, Option<String>),
}

impl Component for SearchBox {
    type Message = Message;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        Self { typed: context.props().query.clone().unwrap_or_default(), ..Self::default() }
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Typed(query) => {
                (self.typed, self.fault) = (query.clone(), None);
                self.unanswered += 1;
                let (reply, answer) = oneshot::channel();
                let search =
                    if context.props().logs.is_some() { state::Message::SearchBatch } else { state::Message::Search };
                context.props().send.emit(search(query.clone(), Some(reply)));
                context.link().send_future(async {
                    let fault = if let Ok(Err(Refusal::Failed(reason))) = answer.await { Some(reason) } else { None };
                    Message::Answered(query, fault)
                });
            }
            Message::Answered(query, fault) => {
                self.unanswered -= 1;
                if query == self.typed {
                    self.fault = fault;
                }
            }
        }
        true
    }

    /// A link, a script or another log may change the search too.
    fn changed(&mut self, context: &Context<Self>, before: &Props) -> bool {
        let query = &context.props().query;
        if *query != before.query && self.unanswered == 0 {
            self.typed = query.clone().unwrap_or_else(|| self.cleared());
            self.fault = None;
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (Props { hits, logs, input, send, .. }, query) = (context.props(), &self.typed);
        let search = context.link().callback(Message::Typed);
        let with = |change: fn(&mut Query)| {
            let mut query = query.clone();
            change(&mut query);
            search.reform(move |_| query.clone())
        };
        let typed = query.clone();
        let oninput = search.reform(move |event: InputEvent| Query {
            text: event.target_unchecked_into::<HtmlInputElement>().value(),
            ..typed.clone()
        });
        let (stepper, clearer, cleared) = (send.clone(), search.clone(), self.cleared());
        let is_for_batch = logs.is_some();
        let label =
            logs.map_or("Search the whole log".into(), |logs| format!("Search all {}", counted(logs as u64, "log")));
        let onkeydown = move |event: KeyboardEvent| match &*event.key() {
            _ if is_for_batch => {}
            "Enter" if event.shift_key() => stepper.emit(state::Message::Act(Action::Previous(Stop::Hit))),
            "Enter" => stepper.emit(state::Message::Act(Action::Next(Stop::Hit))),
            "Escape" => {
                crate::pane::focus(&event.target_unchecked_into());
                clearer.emit(cleared.clone());
            }
            _ => {}
        };
        let has_query = !query.text.is_empty();
        html! {
            <div class="search" role="search">
                <input type="text" role="searchbox" ref={input} value={query.text.clone()} placeholder={format!("{label}   /")}
                    aria-label={label} aria-invalid={self.fault.is_some().to_string()} spellcheck="false"
                    autocomplete="off" {oninput} {onkeydown} />
                <span class="tally" role="status">{ hits.filter(|_| has_query).map_or_default(tally) }</span>
                if has_query && !is_for_batch {
                    { icon_button(icon::UP, "Previous hit", acting(send, Action::Previous(Stop::Hit))) }
                    { icon_button(icon::DOWN, "Next hit", acting(send, Action::Next(Stop::Hit))) }
                }
                { toggle("Aa", "Match case", query.is_case_sensitive, with(|query| query.is_case_sensitive ^= true)) }
                { toggle(".*", "Regular expression", query.is_regex, with(|query| query.is_regex ^= true)) }
                if let Some(fault) = &self.fault { <div class="fault" role="alert">{ sentence(fault) }</div> }
            </div>
        }
    }
}

impl SearchBox {
    fn cleared(&self) -> Query {
        Query { text: String::new(), ..self.typed.clone() }
    }
}

fn tally(hits: Hits) -> String {
    let found = match hits {
        Hits { is_complete: false, count, .. } => return format!("{}…", grouped(count)),
        Hits { count: 0, filtered_out: 0, .. } => return "No hits".into(),
        Hits { count: 0, filtered_out, .. } => return format!("{} hidden", grouped(filtered_out)),
        Hits { current: Some(current), count, .. } => format!("{} of {}", grouped(current), grouped(count)),
        Hits { count, .. } => counted(count, "hit"),
    };
    if hits.filtered_out > 0 { format!("{found}, {} hidden", grouped(hits.filtered_out)) } else { found }
}
