//! Builds LDtk projects from rooms that are typed as grids.

use std::sync::Arc;

use boxhop::format::{Bundle, Files, LevelName};
use boxhop::rules::Level;
use serde_json::{Value, json};

/// A room's name, its top left corner in cells, and its rows separated by spaces.
pub type Room<'a> = (&'a str, [i32; 2], &'a str);

const TILES: [(char, &str); 4] = [('#', "wall"), ('^', "spikes"), ('=', "one_way"), ('H', "ladder")];
const THINGS: [(char, &str); 10] = [
    ('@', "Player"),
    ('G', "Goal"),
    ('o', "Coin"),
    ('k', "Key"),
    ('D', "Door"),
    ('e', "Walker"),
    ('!', "Checkpoint"),
    ('p', "Boots"),
    ('S', "Spring"),
    ('X', "Crate"),
];

/// Returns the JSON of one LDtk level.
fn room(&(name, [x, y], grid): &Room) -> Value {
    let rows: Vec<&str> = grid.split_whitespace().collect();
    let width = rows[0].len();
    let height = rows.len();

    let mut tiles: Vec<usize> = Vec::new();
    let mut entities: Vec<Value> = Vec::new();
    for (index, glyph) in rows.concat().chars().enumerate() {
        // LDtk numbers the values of a grid from 1, and uses 0 for an empty cell.
        let tile = TILES.iter().position(|&(tile_glyph, _)| tile_glyph == glyph);
        tiles.push(tile.map_or(0, |position| position + 1));
        if let Some((_, kind)) = THINGS.iter().find(|&&(thing_glyph, _)| thing_glyph == glyph) {
            entities.push(json!({
                "__identifier": kind, "iid": format!("{name}{index}"), "__pivot": [0, 0],
                "px": [index % width * 16, index / width * 16], "width": 16, "height": 16,
            }));
        }
    }

    let layer = |layer_type: &str, field: &str, content: Value| {
        json!({
            "__identifier": layer_type, "__type": layer_type, "__gridSize": 16, "__cWid": width, "__cHei": height,
            "layerDefUid": 1, field: content,
        })
    };
    json!({
        "identifier": name, "worldX": x * 16, "worldY": y * 16, "pxWid": width * 16, "pxHei": height * 16,
        "layerInstances": [
            layer("Entities", "entityInstances", json!(entities)),
            layer("IntGrid", "intGridCsv", json!(tiles)),
        ],
    })
}

/// Returns the JSON of an LDtk project that has one level for each of the `rooms`.
pub fn project(rooms: &[Room]) -> Value {
    let mut grid_values: Vec<Value> = Vec::new();
    for (index, (_, name)) in TILES.iter().enumerate() {
        grid_values.push(json!({"value": index + 1, "identifier": name}));
    }
    let levels: Vec<Value> = rooms.iter().map(room).collect();
    json!({
        "jsonVersion": "1.5.3", "worldLayout": "Free", "levels": levels,
        "defs": {"layers": [{"uid": 1, "intGridValues": grid_values}]},
    })
}

/// Loads the `rooms` as one joined level, with a legend file that contains `settings`.
pub fn joined(settings: &str, rooms: &[Room]) -> Arc<Level> {
    let files = [("world.ldtk", project(rooms).to_string().into_bytes()), ("world.legend.toml", settings.into())];
    let level = LevelName::new("world.ldtk")
        .load(&boxhop::kinds::built_in(), &mut Files::from_bundle(Bundle::from_iter(files)));
    level.unwrap_or_else(|problem| panic!("{problem}"))
}
