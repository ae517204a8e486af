//! The functions that the WebAssembly module exports to the page's script.
//!
//! The script first calls the program's `main`, which leaves its kinds here. For each later call, the script writes the
//! arguments into the buffer from [`boxhop_inbox`], calls the function, and reads zero-terminated JSON from the address
//! that it returns.
#![expect(unsafe_code, reason = "the script finds these functions by their unmangled names")]

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::process::ExitCode;

use serde::Serialize;

use super::{BrowserGame, PageNotice};
use crate::format::Bundle;
use crate::rules::Kinds;

/// Everything that the module keeps between calls from the script.
#[derive(Default)]
struct ModuleState {
    kinds: Option<Kinds>,
    game: Option<BrowserGame>,
    #[cfg(has_editor)]
    editor: Option<super::editor::BrowserEditor>,
    /// The arguments of the next call.
    inbox: Vec<u8>,
    /// The result of the last call.
    outbox: CString,
}

thread_local!(static STATE: RefCell<ModuleState> = RefCell::default());

/// Records the `kinds` that the page's levels may use, and returns at once. In a page, the script then starts the game.
pub fn run(kinds: Kinds) -> ExitCode {
    STATE.with_borrow_mut(|state| state.kinds = Some(kinds));
    ExitCode::SUCCESS
}

/// Records the `kinds` that the page's levels may use. The embedded game is ignored, because a page carries its own.
pub fn run_game(kinds: Kinds, _game: Bundle) -> ExitCode {
    run(kinds)
}

/// Calls `work`, and returns the address of its result as zero-terminated JSON, for the page's script to read. The text
/// is kept in the `outbox` buffer, and is valid until the next reply.
fn reply_with<T: Serialize>(work: impl FnOnce(&mut ModuleState) -> T) -> *const c_char {
    STATE.with_borrow_mut(|state| {
        let json = serde_json::to_vec(&work(state)).unwrap_or_default();
        state.outbox = CString::new(json).unwrap_or_default();
        state.outbox.as_ptr()
    })
}

/// Makes the inbox `length` bytes long, and returns its address. The inbox is the buffer in which the page's JavaScript
/// writes the arguments of its next call to this WebAssembly module.
#[unsafe(no_mangle)]
extern "C" fn boxhop_inbox(length: usize) -> *mut u8 {
    STATE.with_borrow_mut(|state| {
        state.inbox = vec![0; length];
        state.inbox.as_mut_ptr()
    })
}

/// Starts the game. The inbox must hold the packed game, which is `pack_length` bytes long, followed by the browser's
/// storage as JSON. The reply is `null`, or the text of an error.
#[cfg(not(has_editor))]
#[unsafe(no_mangle)]
extern "C" fn boxhop_open(pack_length: usize) -> *const c_char {
    reply_with(|state| {
        let Some(kinds) = &state.kinds else { return Some(PageNotice::RunNotCalled.to_string()) };
        let (pack, stored) = state.inbox.split_at(pack_length);
        match BrowserGame::open(pack, serde_json::from_slice(stored).unwrap_or_default(), kinds) {
            Ok(game) => {
                state.game = Some(game);
                None
            }
            Err(problem) => Some(problem.to_string()),
        }
    })
}

/// Runs one frame. The inbox must hold a [`FrameCall`](super::FrameCall), and the reply is a
/// [`FrameReply`](super::FrameReply).
#[cfg(not(has_editor))]
#[unsafe(no_mangle)]
extern "C" fn boxhop_frame() -> *const c_char {
    reply_with(|state| {
        let call = serde_json::from_slice(&state.inbox).ok()?;
        Some(state.game.as_mut()?.frame(call))
    })
}

/// Replies with the current or the last run as the text of a replay, or with `null` if no level has been played.
#[cfg(not(has_editor))]
#[unsafe(no_mangle)]
extern "C" fn boxhop_recording() -> *const c_char {
    reply_with(|state| state.game.as_mut()?.recording())
}

/// Decompresses the editor's module, which the inbox must hold. The reply is its address and its length, or `null` if it is
/// damaged.
#[cfg(not(has_editor))]
#[unsafe(no_mangle)]
extern "C" fn boxhop_decompress() -> *const c_char {
    reply_with(|state| {
        state.inbox = super::html::decompress(&state.inbox).ok()?;
        Some([state.inbox.as_ptr().addr(), state.inbox.len()])
    })
}

/// Answers a call from the script of the editor's page. The inbox must hold `bytes_length` bytes of files, followed by an
/// [`EditorCall`](super::editor::EditorCall) as JSON. The reply is an [`EditorReply`](super::editor::EditorReply).
#[cfg(has_editor)]
#[unsafe(no_mangle)]
extern "C" fn boxhop_editor(bytes_length: usize) -> *const c_char {
    reply_with(|state| {
        let inbox = std::mem::take(&mut state.inbox);
        let (bytes, json) = inbox.split_at(bytes_length);
        let kinds = state.kinds.as_ref()?;
        let editor = state.editor.get_or_insert_with(|| super::editor::BrowserEditor::new(kinds));
        Some(editor.answer(serde_json::from_slice(json).ok()?, bytes))
    })
}
