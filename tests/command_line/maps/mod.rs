//! Tests of maps from Tiled and LDtk, and the helpers that write small Tiled maps for them.
//!
//! The files in `fixtures/from-tiled` are `cave.tmx` as Tiled 1.8.2 writes it with `--export-map`.

mod ambiguous_names;
mod art;
mod assumptions;
mod bundles;
mod classes;
mod doubts;
mod evidence;
mod fit;
mod infinite;
mod inspect;
mod joined;
mod kinds;
mod ldtk;
mod legend_keys;
mod materials;
mod roles;
mod shared_legends;
mod sharing;
mod slopes;
mod tile_shapes;
mod tiled;
mod whole_cells;
mod worlds;
mod written_legends;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::common::folder::Folder;
use boxhop::Problem;
use boxhop::rules::{Level, Value, tiles};

/// Returns the path of the file `name` in `tests/fixtures`.
fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

/// Returns the text of a Tiled map of 6 x 4 tiles, each 10 pixels square, with `body` inside it.
pub fn tmx(body: &str) -> String {
    format!(r#"<map orientation="orthogonal" width="6" height="4" tilewidth="10" tileheight="10">{body}</map>"#)
}

/// Returns a tile layer of 6 x 4 that is empty but for its bottom `row`, which is tile ids with commas between them.
pub fn tile_layer(name: &str, row: &str) -> String {
    format!(r#"<layer name="{name}" width="6" height="4"><data encoding="csv">{}{row}</data></layer>"#, "0,".repeat(18))
}

/// Returns a tile layer of 6 x 4 with these XML `attributes`. In `rows`, a space ends a row, a digit is a tile id,
/// and a dot is an empty cell.
pub fn drawn(attributes: &str, rows: &str) -> String {
    let tile_ids: Vec<String> = rows.replace(' ', "").replace('.', "0").chars().map(String::from).collect();
    let cells = tile_ids.join(",");
    format!(r#"<layer {attributes} width="6" height="4"><data encoding="csv">{cells}</data></layer>"#)
}

/// Returns an object with these XML `attributes` that fills one cell.
pub fn mark(attributes: &str, [column, row]: [i32; 2]) -> String {
    format!(r#"<object {attributes} x="{column}0" y="{row}0" width="10" height="10"/>"#)
}

/// Returns an object layer that holds the XML `objects`.
pub fn object_layer(name: &str, objects: &str) -> String {
    format!(r#"<objectgroup name="{name}">{objects}</objectgroup>"#)
}

/// Returns a `<properties>` element with a text property for each `name=value` in `pairs`.
fn properties(pairs: &[&str]) -> String {
    let property = |(name, value)| format!(r#"<property name="{name}" value="{value}"/>"#);
    let all: String = pairs.iter().filter_map(|pair| pair.split_once('=')).map(property).collect();
    format!("<properties>{all}</properties>")
}

/// Reads the level of a 6 x 4 Tiled map that holds `body`. `legend` has the lines of its `[legend]` table.
fn read(body: &str, legend: &str) -> Result<Arc<Level>, Problem> {
    let folder = Folder::new();
    folder.write("map.legend.toml", format!("[legend]\n{legend}"));
    folder.load("map.tmx", tmx(body))
}

/// Reads the level of a 6 x 4 Tiled map that holds a solid bottom row and `body`, with the lines of a `legend`.
fn read_on_floor(body: &str, legend: &str) -> Result<Arc<Level>, Problem> {
    read(&(tile_layer("Ground", "1,1,1,1,1,1") + body), legend)
}

/// Describes each thing of `level` by its kind, its box in tiles and its parameters, as in `spring 2,1 1x1 height=3`.
fn things(level: &Level) -> Vec<String> {
    let mut descriptions = Vec::new();
    for thing in &level.spec().things {
        let corner = thing.area.min;
        let size = thing.area.size();
        let mut text =
            format!("{} {},{} {}x{}", thing.kind, tiles(corner.x), tiles(corner.y), tiles(size.x), tiles(size.y));
        for (name, parameter) in thing.parameters.iter() {
            text += &format!(" {name}={}", compact_text(&parameter.value));
        }
        descriptions.push(text);
    }
    descriptions
}

/// Writes a parameter's `value` with no spaces, as in `[2,-1]`.
fn compact_text(value: &Value) -> String {
    match value {
        Value::Flag(flag) => flag.to_string(),
        Value::Number(number) => number.to_string(),
        Value::Text(text) => format!("{text:?}"),
        Value::List(items) => format!("[{}]", items.iter().map(compact_text).collect::<Vec<_>>().join(",")),
    }
}
