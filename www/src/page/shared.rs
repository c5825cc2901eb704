//! What components are handed, and what they ask the worker for themselves.

use std::ops::Deref;
use std::rc::Rc;

use buildfold_www::protocol::{self, Document, Request};
use js_sys::Uint8Array;
use yew::prelude::*;

use crate::client::Client;

/// A value that is never changed, only replaced; so a property is compared by its identity.
#[derive(Default)]
pub struct Shared<T>(pub Rc<T>);

impl<T> Shared<T> {
    pub fn new(value: impl Into<Rc<T>>) -> Self {
        Self(value.into())
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(Rc::clone(&self.0))
    }
}

impl<T> yew::html::ImplicitClone for Shared<T> {}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// The worker's encoded answer, asked for again when the request or the document changes.
///
/// Until the new answer is here, it gives the one before.
#[hook]
pub fn use_answer(client: &Shared<Client>, request: Request, document: &Shared<Document>) -> Option<Rc<[u8]>> {
    let answer = use_state(|| None);
    let (client, setter) = (client.clone(), answer.setter());
    use_effect_with((protocol::encode(&request), document.clone()), move |_| {
        let asked = client.0.ask(request, Vec::new());
        yew::platform::spawn_local(async move {
            if let Ok(bytes) = asked.await {
                setter.set(Some(Uint8Array::new(&bytes).to_vec().into()));
            }
        });
    });
    (*answer).clone()
}
