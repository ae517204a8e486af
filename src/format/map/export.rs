//! Writes a level as a Tiled map, with a tileset, an image and a legend.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use glam::{IVec2, Vec2, uvec2, vec2};

use crate::engine::{Color, Drawable, Image, Rect};
use crate::format::editing::{Stamp, TomlText};
use crate::format::legend::Role;
use crate::format::map::roles::parameters::is_read_as;
use crate::format::settings::Slope;
use crate::format::text::write::{is_edge_goal, slope_in, stamp_of, write_settings};
use crate::format::toml_tree::quote_string;
use crate::format::{Bundle, Files, LevelName, encode_png};
use crate::rules::{Detail, Kind, Kinds, Level, Problem, Tile, Value, cell_of};

/// The side of a tile, in pixels.
const TILE_PIXELS: i32 = 16;
const XML_HEADER: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
/// A cell may hold both a liquid and something else, such as a ladder, so liquids have a layer of their own.
const TILE_LAYERS: [&str; 2] = ["Liquids", "Terrain"];

/// Why a level can't be written as a Tiled map.
#[derive(Debug)]
pub enum TiledExportError {
    IsMapAlready,
    WouldPlayDifferently,
}

impl Detail for TiledExportError {}

/// One tile of the tileset.
#[derive(PartialEq)]
struct ExportedTile {
    stamp: Stamp,
    tile: Tile,
    /// The corners of a slope, in pixels.
    outline: Option<[Vec2; 4]>,
}

/// Returns the path and the contents of each file of a Tiled map at `map_path` that plays exactly as the text `level` does: the
/// map, its tileset, its image and its legend. `stored` is where they will be written, and `kinds` are the program's.
///
/// # Errors
/// If the level is a map already, or if a map can't hold one of its parameters.
pub fn write_tiled_map(
    level: &Level,
    map_path: &Path,
    kinds: &Kinds,
    stored: &Files,
) -> Result<Vec<(PathBuf, Vec<u8>)>, Problem> {
    if level.spec().grid_position.is_none() {
        return Err(Problem::new(TiledExportError::IsMapAlready));
    }
    let stem = map_path.file_stem().unwrap_or_default().to_string_lossy();
    let mut tiles = Vec::new();
    let map = map_xml(level, &stem, &mut tiles)?;
    let image = encode_png(&tileset_image(&tiles)).map_err(|cause| Problem::new(cause.to_string()))?;
    // A text level of the same name would read `NAME.legend.toml` too, and its own settings would stop having an effect.
    let has_text_level = stored.contains(&map_path.with_extension("txt"));
    let legend_path = map_path.with_extension(if has_text_level { "tsx.legend.toml" } else { "legend.toml" });
    let files = vec![
        (map_path.to_owned(), map.into_bytes()),
        (map_path.with_extension("tsx"), tileset_xml(&tiles, &stem).into_bytes()),
        (map_path.with_extension("png"), image),
        (legend_path, legend_toml(level, &tiles, &stem)?.into_bytes()),
    ];

    let read_back = LevelName::new(map_path).load(kinds, &mut Files::from_bundle(Bundle::from_iter(files.clone())));
    if read_back.is_ok_and(|read_back| read_back.digest() == level.digest()) {
        Ok(files)
    } else {
        Err(Problem::new(TiledExportError::WouldPlayDifferently))
    }
}

/// Returns the text of the map, and adds each tile that it uses to `tiles`.
fn map_xml(level: &Level, stem: &str, tiles: &mut Vec<ExportedTile>) -> Result<String, Problem> {
    let size = level.terrain().size();
    let dimensions = format!(r#"width="{}" height="{}""#, size.x, size.y);
    let mut layers = TILE_LAYERS.map(|_| Vec::new());
    for cell in level.terrain().bounds().cells() {
        for (layer, tile) in layers.iter_mut().zip(tiles_in_cell(level, cell)?) {
            layer.push(tile.map_or(0, |tile| global_id_of(tile, tiles)));
        }
    }

    let mut body = String::new();
    for (id, (name, cells)) in (1..).zip(TILE_LAYERS.iter().zip(layers)) {
        if cells.iter().any(|&tile| tile != 0) {
            let row_text = |row: &[usize]| Vec::from_iter(row.iter().map(usize::to_string)).join(",");
            let rows = Vec::from_iter(cells.chunks(size.x as usize).map(row_text)).join(",\n");
            body += &format!(
                " <layer id=\"{id}\" name=\"{name}\" {dimensions}>\n  <data encoding=\"csv\">\n{rows}\n</data>\n </layer>\n"
            );
        }
    }
    let mut objects = Vec::new();
    for (id, (stamp, cell)) in (1..).zip(objects_of(level)?) {
        objects.push(object_xml(id, &stamp, cell, level.kinds()));
    }
    Ok(format!(
        "{XML_HEADER}<map version=\"1.8\" orientation=\"orthogonal\" renderorder=\"right-down\" {dimensions} \
         tilewidth=\"{TILE_PIXELS}\" tileheight=\"{TILE_PIXELS}\" infinite=\"0\" nextlayerid=\"4\" nextobjectid=\"{}\">\n \
         <tileset firstgid=\"1\" source=\"{}.tsx\"/>\n{body} <objectgroup id=\"3\" name=\"Things\">\n{} </objectgroup>\n</map>\n",
        objects.len() + 1,
        escaped(stem),
        objects.concat(),
    ))
}

/// Lists the start and the things, each with its cell. Their ids in the map count from 1 in this order.
fn objects_of(level: &Level) -> Result<Vec<(Stamp, IVec2)>, Problem> {
    let mut objects = vec![(Stamp::START, level.start())];
    for thing in level.spec().things.iter().filter(|thing| !is_edge_goal(thing, level.spec())) {
        objects.push((stamp_of(thing, level.kinds())?, cell_of(thing.area.min)));
    }
    Ok(objects)
}

/// Returns the number by which a layer refers to `tile`, and adds it to `tiles` if it is new.
fn global_id_of(tile: ExportedTile, tiles: &mut Vec<ExportedTile>) -> usize {
    let index = tiles.iter().position(|known| *known == tile).unwrap_or(tiles.len());
    if index == tiles.len() {
        tiles.push(tile);
    }
    index + 1
}

/// Returns what `cell` holds in each of [`TILE_LAYERS`].
fn tiles_in_cell(level: &Level, cell: IVec2) -> Result<[Option<ExportedTile>; 2], Problem> {
    let terrain = level.terrain();
    let mut liquid = None;
    let tile = terrain.get(cell);
    let mut other = (tile != Tile::Empty).then(|| ExportedTile { stamp: Stamp::new(tile.name()), tile, outline: None });
    if let Some(index) = usize::from(terrain.material(cell)).checked_sub(1) {
        let material = &level.spec().materials[index];
        let tile = level.kinds().get(&material.kind).and_then(Kind::tile).unwrap_or(tile);
        let exported = Some(ExportedTile { stamp: stamp_of(material, level.kinds())?, tile, outline: None });
        if tile == Tile::Empty { liquid = exported } else { other = exported }
    }
    if let Some(slope) = slope_in(terrain, cell) {
        let outline = Some(outline_of(&slope));
        other = Some(ExportedTile { tile: slope.tile(), stamp: Stamp::of_role(&Role::Slope(slope)), outline });
    }
    Ok([liquid, other])
}

/// Returns the corners of `slope` in pixels: the two ends of its sloping side from left to right, and then its other two.
fn outline_of(slope: &Slope) -> [Vec2; 4] {
    let side = TILE_PIXELS as f32;
    let [left, right] = slope.heights.unwrap_or(Slope::RISING).map(|height| height as f32 * side);
    let corners = [vec2(0.0, left), vec2(side, right), vec2(side, 0.0), Vec2::ZERO];
    if slope.ceiling { corners } else { corners.map(|corner| corner.with_y(side - corner.y)) }
}

fn object_xml(id: usize, stamp: &Stamp, cell: IVec2, kinds: &Kinds) -> String {
    // A box would give such a kind a size of its own, so it is a point in the middle of its cell.
    let is_point = kinds.get(stamp.kind).is_some_and(|kind| kind.parameters().contains(&"size"));
    let IVec2 { x, y } = cell * TILE_PIXELS + if is_point { TILE_PIXELS / 2 } else { 0 };
    let size = if is_point { String::new() } else { format!(r#" width="{TILE_PIXELS}" height="{TILE_PIXELS}""#) };
    let shape = if is_point { "<point/>" } else { "" };
    let class = escaped(stamp.kind);
    format!(
        "  <object id=\"{id}\" name=\"{class}\" type=\"{class}\" x=\"{x}\" y=\"{y}\"{size}>{}{shape}</object>\n",
        properties_xml(stamp)
    )
}

fn properties_xml(stamp: &Stamp) -> String {
    let mut xml = String::new();
    for (name, value) in &stamp.parameters {
        let property_type = match value {
            Value::Flag(_) => "bool",
            Value::Number(_) => "float",
            Value::Text(_) | Value::List(_) => "string",
        };
        let text = escaped(&property_text(value));
        xml += &format!(r#"<property name="{}" type="{property_type}" value="{text}"/>"#, escaped(name));
    }
    if xml.is_empty() { xml } else { format!("<properties>{xml}</properties>") }
}

/// Writes `value` as it would be typed in Tiled: a pair as `6, 0`, and a list of pairs as `6, 0; 6, -3`.
fn property_text(value: &Value) -> String {
    match value {
        Value::Text(text) => text.clone(),
        Value::List(items) => {
            let separator = match items.first() {
                Some(Value::List(_)) => "; ",
                Some(Value::Text(_)) => "\n",
                _ => ", ",
            };
            Vec::from_iter(items.iter().map(property_text)).join(separator)
        }
        Value::Flag(_) | Value::Number(_) => value.to_string(),
    }
}

fn tileset_xml(tiles: &[ExportedTile], stem: &str) -> String {
    let stem = escaped(stem);
    let count = tiles.len().max(1);
    let mut xml = format!(
        "{XML_HEADER}<tileset version=\"1.8\" name=\"{stem}\" tilewidth=\"{TILE_PIXELS}\" tileheight=\"{TILE_PIXELS}\" \
         tilecount=\"{count}\" columns=\"{count}\">\n <image source=\"{stem}.png\" width=\"{}\" height=\"{TILE_PIXELS}\"/>\n",
        count * TILE_PIXELS as usize
    );
    for (id, tile) in tiles.iter().enumerate() {
        let side = TILE_PIXELS;
        let shape = match tile.outline {
            Some(corners) => {
                let mut points = Vec::from_iter(corners.map(|corner| format!("{},{}", corner.x, corner.y)));
                points.dedup();
                if points.first() == points.last() {
                    points.pop();
                }
                format!(r#"<object id="1" x="0" y="0"><polygon points="{}"/></object>"#, points.join(" "))
            }
            None if tile.tile == Tile::Solid => {
                format!(r#"<object id="1" x="0" y="0" width="{side}" height="{side}"/>"#)
            }
            None => String::new(),
        };
        let shapes = if shape.is_empty() { shape } else { format!("<objectgroup>{shape}</objectgroup>") };
        let class = escaped(tile.stamp.kind);
        xml += &format!(" <tile id=\"{id}\" type=\"{class}\">{}{shapes}</tile>\n", properties_xml(&tile.stamp));
    }
    xml + "</tileset>\n"
}

/// Draws each tile as a plain shape, for the designer to replace with their art.
fn tileset_image(tiles: &[ExportedTile]) -> Image {
    let side = TILE_PIXELS as u32;
    let mut image = Image::filled(uvec2(side * tiles.len().max(1) as u32, side), Color::TRANSPARENT);
    for (index, tile) in tiles.iter().enumerate() {
        let is_material = tile.outline.is_none() && tile.stamp.kind != tile.tile.name();
        let color = Color::hex(match tile.tile {
            Tile::Empty => 0x4a90d9,
            _ if is_material => 0x8fd0e0,
            Tile::Solid => 0x56627a,
            Tile::OneWay | Tile::Ladder => 0xc08a4a,
            Tile::Spikes => 0xe0504a,
            _ => 0xb8c0d0,
        });
        for pixel in (0..side).flat_map(|y| (0..side).map(move |x| uvec2(x, y))) {
            if tile.covers(pixel.as_vec2() + 0.5) {
                let min = (pixel + uvec2(index as u32 * side, 0)).as_vec2();
                image.paint(&Drawable::Rect(Rect { min, max: min + 1.0 }, color), 1.0);
            }
        }
    }
    image
}

impl ExportedTile {
    /// Returns whether the tile's picture covers `point`, which is in pixels from its top left corner.
    fn covers(&self, point: Vec2) -> bool {
        let side = TILE_PIXELS as f32;
        if let Some([left, right, _, base]) = self.outline {
            let surface = left.lerp(right, point.x / side).y;
            return (surface.min(base.y)..=surface.max(base.y)).contains(&point.y);
        }
        match self.tile {
            Tile::OneWay => point.y < 4.0,
            Tile::Spikes => point.y > 4.0 + 3.0 * (point.x % 8.0 - 4.0).abs(),
            Tile::Ladder => {
                let from_middle = (point.x - side / 2.0).abs();
                from_middle < 6.0 && (from_middle > 4.0 || point.y % 8.0 < 2.0)
            }
            _ => true,
        }
    }
}

/// Returns the level's settings, and a legend line for each tile and each kind, so that nothing is left to a guess.
fn legend_toml(level: &Level, tiles: &[ExportedTile], stem: &str) -> Result<String, Problem> {
    let mut settings = TomlText::default();
    settings.set(&["art"], &Value::Flag(false))?;
    write_settings(level, &mut settings)?;
    if level.changed_settings().is_empty() {
        // With no tuning at all, a verdict on a map would say that the moves are only assumed.
        settings.set(&["tuning", "run_speed"], &Value::Number(level.spec().tuning.run_speed))?;
    }
    let mut toml = settings.0 + "\n[legend]\n";
    for (id, tile) in tiles.iter().enumerate() {
        let role = if tile.outline.is_some() { Stamp::new(tile.tile.name()) } else { tile.stamp.clone() };
        toml += &format!("{} = {}\n", quote_string(&format!("tile:{stem}/{id}")), role.to_toml());
    }
    let objects = objects_of(level)?;
    for kind in BTreeSet::from_iter(objects.iter().map(|(stamp, _)| stamp.kind)) {
        toml += &format!("{} = {}\n", quote_string(&format!("class:{kind}")), quote_string(kind));
    }
    for (id, (mut stamp, _)) in (1..).zip(objects) {
        // A property can't hold every value exactly. A list of lines, for one, is read back as a single text.
        stamp.parameters.retain(|name, value| !is_read_as(stamp.kind, name, &property_text(value), value));
        if !stamp.parameters.is_empty() {
            toml += &format!("\"object:{id}\" = {}\n", stamp.to_toml());
        }
    }
    Ok(toml)
}

/// Escapes `text` for the value of an XML attribute, in which a plain line break would be read as a space.
fn escaped(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;");
    text.replace('\n', "&#10;").replace('\r', "&#13;").replace('\t', "&#9;")
}
