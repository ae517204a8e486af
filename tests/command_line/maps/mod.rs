//! Editors' maps. The files in `fixtures/from-tiled` are `cave.tmx` as Tiled 1.8.2 writes it with `--export-map`.

mod art;
mod bundles;
mod classes;
mod correcting;
mod doubts;
mod evidence;
mod fit;
mod infinite;
mod inspect;
mod joined;
mod keys;
mod kinds;
mod ldtk;
mod legends;
mod materials;
mod namesakes;
mod roles;
mod shapes;
mod sharing;
mod slopes;
mod tile_shapes;
mod tiled;
mod worlds;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::common::folder::Folder;
use boxhop::Problem;
use boxhop::rules::{Level, Value, tiles};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

/// A map of 6 x 4 tiles of 10 pixels.
fn tmx(body: &str) -> String {
    format!(r#"<map orientation="orthogonal" width="6" height="4" tilewidth="10" tileheight="10">{body}</map>"#)
}

/// A tile layer whose bottom row is `row`.
fn tile_layer(name: &str, row: &str) -> String {
    format!(r#"<layer name="{name}" width="6" height="4"><data encoding="csv">{}{row}</data></layer>"#, "0,".repeat(18))
}

/// A tile layer of 6 x 4 whose rows are parted by spaces, with a digit for each tile and a dot for none.
fn drawn(attributes: &str, rows: &str) -> String {
    let cells = Vec::from_iter(rows.replace(' ', "").replace('.', "0").chars().map(String::from)).join(",");
    format!(r#"<layer {attributes} width="6" height="4"><data encoding="csv">{cells}</data></layer>"#)
}

/// A box of one cell.
fn mark(attributes: &str, [column, row]: [i32; 2]) -> String {
    format!(r#"<object {attributes} x="{column}0" y="{row}0" width="10" height="10"/>"#)
}

fn object_layer(name: &str, objects: &str) -> String {
    format!(r#"<objectgroup name="{name}">{objects}</objectgroup>"#)
}

/// Text properties, each as `name=value`.
fn properties(pairs: &[&str]) -> String {
    let property = |(name, value)| format!(r#"<property name="{name}" value="{value}"/>"#);
    let all: String = pairs.iter().filter_map(|pair| pair.split_once('=')).map(property).collect();
    format!("<properties>{all}</properties>")
}

/// Reads [`tmx`] with the lines of a `[legend]`.
fn read(body: &str, legend: &str) -> Result<Arc<Level>, Problem> {
    let folder = Folder::new();
    folder.write("map.legend.toml", format!("[legend]\n{legend}"));
    folder.load("map.tmx", tmx(body))
}

/// The same, over a floor.
fn read_on_floor(body: &str, legend: &str) -> Result<Arc<Level>, Problem> {
    read(&(tile_layer("Ground", "1,1,1,1,1,1") + body), legend)
}

/// Each thing as its kind, its box in tiles, and its parameters.
fn things(level: &Level) -> Vec<String> {
    fn shown(value: &Value) -> String {
        match value {
            Value::Flag(flag) => flag.to_string(),
            Value::Number(number) => number.to_string(),
            Value::Text(text) => format!("{text:?}"),
            Value::List(items) => format!("[{}]", items.iter().map(shown).collect::<Vec<_>>().join(",")),
        }
    }
    let things = level.spec().things.iter().map(|thing| {
        let ([x, y], [width, height]) = (thing.area.min.to_array().map(tiles), thing.area.size().to_array().map(tiles));
        let given: String = thing.parameters.iter().map(|(name, it)| format!(" {name}={}", shown(&it.value))).collect();
        format!("{} {x},{y} {width}x{height}{given}", thing.kind)
    });
    things.collect()
}
