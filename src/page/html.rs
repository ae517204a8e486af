//! Puts a page together from its template, its script and its data.

use std::io::Write;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::{Compression, write::GzEncoder};
use lzma_rust2::{LzmaOptions, LzmaWriter};

use crate::engine::one_line;

/// The JavaScript of the editor's page. The files share one scope, in this order.
const EDITOR_SCRIPT: &str = concat!(
    include_str!("script/shared.js"),
    include_str!("script/messages.js"),
    include_str!("script/sound.js"),
    include_str!("script/module.js"),
    include_str!("editor/script/messages.js"),
    include_str!("editor/script/store.js"),
    include_str!("editor/script/files.js"),
    include_str!("editor/script/overlays.js"),
    include_str!("editor/script/input.js"),
    include_str!("editor/script/main.js"),
);

/// Returns the HTML of a page that holds an [encoded](encode) WebAssembly `module`, and the `packed_game` for it to play.
pub fn game_page(title: &str, module: &str, packed_game: &[u8]) -> String {
    let title_html = one_line(title).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    // The title goes in last, so that a title such as "{{pack}}" isn't taken for a placeholder.
    include_str!("page.html")
        .replacen("{{script}}", super::SCRIPT, 1)
        .replacen("{{pack}}", &encode(packed_game), 1)
        .replacen("{{module}}", module, 1)
        .replacen("{{title}}", &title_html, 1)
}

/// Returns the HTML of the editor's page. Besides its own `module`, it holds the [encoded](encode) `game_module` for the pages
/// that it exports.
///
/// The editor's module is compressed with LZMA, which makes it a third smaller than gzip does. A browser has no decoder for
/// that, so the script has the game's module [`decompress`] it.
pub fn editor_page(module: &[u8], game_module: &str) -> String {
    let encoder = LzmaWriter::new_use_header(Vec::new(), &LzmaOptions::with_preset(6), Some(module.len() as u64));
    let compressed = encoder.and_then(|mut encoder| encoder.write_all(module).and_then(|()| encoder.finish()));
    include_str!("editor/page.html")
        .replacen("{{script}}", EDITOR_SCRIPT, 1)
        .replacen("{{game module}}", game_module, 1)
        .replacen("{{module}}", &BASE64_STANDARD.encode(compressed.expect("writing to memory can't fail")), 1)
}

/// Returns the module that [`editor_page`] has compressed.
#[cfg(target_family = "wasm")]
pub fn decompress(compressed: &[u8]) -> std::io::Result<Vec<u8>> {
    let mut module = Vec::new();
    std::io::copy(&mut lzma_rust2::LzmaReader::new_mem_limit(compressed, u32::MAX, None)?, &mut module)?;
    Ok(module)
}

/// Returns the game's module that [`editor_page`] has put in `page`.
pub fn game_module_in(page: &str) -> Option<&str> {
    let (_, rest) = page.split_once(r#"id="game-module">"#)?;
    rest.split('<').next()
}

/// Compresses `bytes` with gzip and encodes the result as base64, so that it can be embedded in HTML.
pub fn encode(bytes: &[u8]) -> String {
    BASE64_STANDARD.encode(gzip(bytes))
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("writing to memory can't fail")
}
