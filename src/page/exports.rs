//! What the module offers its script. A program's `main` is the first to be called, and leaves its kinds here. After that
//! the script writes into [`boxhop_inbox`], calls another function, and reads JSON up to a zero from the address that it gives.
#![expect(unsafe_code, reason = "the script finds these functions by their names")]

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::process::ExitCode;

use serde::Serialize;

use super::Page;
use crate::format::Bundle;
use crate::rules::Kinds;

#[derive(Default)]
struct Module {
    kinds: Option<Kinds>,
    page: Option<Page>,
    inbox: Vec<u8>,
    outbox: CString,
}

thread_local!(static MODULE: RefCell<Module> = RefCell::default());

/// In a page, this only says which kinds its levels may use.
pub fn run(kinds: Kinds) -> ExitCode {
    MODULE.with_borrow_mut(|module| module.kinds = Some(kinds));
    ExitCode::SUCCESS
}

/// The same, since the page brings its own game.
pub fn run_game(kinds: Kinds, _: Bundle) -> ExitCode {
    run(kinds)
}

fn answer<T: Serialize>(work: impl FnOnce(&mut Module) -> T) -> *const c_char {
    MODULE.with_borrow_mut(|module| {
        module.outbox = CString::new(serde_json::to_vec(&work(module)).unwrap_or_default()).unwrap_or_default();
        module.outbox.as_ptr()
    })
}

/// Where to write so many bytes.
#[unsafe(no_mangle)]
extern "C" fn boxhop_inbox(bytes: usize) -> *mut u8 {
    MODULE.with_borrow_mut(|module| {
        module.inbox = vec![0; bytes];
        module.inbox.as_mut_ptr()
    })
}

/// The inbox holds a pack of so many bytes, and then what is stored. It gives null, or what is wrong.
#[unsafe(no_mangle)]
extern "C" fn boxhop_open(bytes: usize) -> *const c_char {
    answer(|module| {
        let Some(kinds) = &module.kinds else { return Some("this program's `main` doesn't call `boxhop::run`".into()) };
        let (pack, stored) = module.inbox.split_at(bytes);
        let page = Page::open(pack, serde_json::from_slice(stored).unwrap_or_default(), kinds);
        page.map(|page| module.page = Some(page)).err().map(|problem| problem.to_string())
    })
}

/// The inbox holds a [`Call`](super::Call).
#[unsafe(no_mangle)]
extern "C" fn boxhop_frame() -> *const c_char {
    answer(|module| Some(module.page.as_mut()?.frame(serde_json::from_slice(&module.inbox).ok()?)))
}

#[unsafe(no_mangle)]
extern "C" fn boxhop_recording() -> *const c_char {
    answer(|module| module.page.as_mut()?.recording())
}
