//! LDtk projects, from rooms that are typed as grids.

use std::sync::Arc;

use boxhop::format::{Bundle, Files, LevelName};
use boxhop::rules::Level;
use serde_json::{Value, json};

/// Its name, its corner in cells, and its rows, parted by spaces.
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

fn room(&(name, [x, y], grid): &Room) -> Value {
    let rows = Vec::from_iter(grid.split_whitespace());
    let (width, height) = (rows[0].len(), rows.len());
    let cells = || rows.iter().flat_map(|row| row.chars()).enumerate();
    let layer = |sort: &str, field: &str, content: Value| json!({"__identifier": sort, "__type": sort, "__gridSize": 16, "__cWid": width, "__cHei": height, "layerDefUid": 1, field: content});
    let tiles = cells().map(|(_, glyph)| TILES.iter().position(|it| it.0 == glyph).map_or(0, |index| index + 1));
    let things = cells().filter_map(|(index, glyph)| {
        let (kind, corner) = (THINGS.iter().find(|it| it.0 == glyph)?.1, [index % width * 16, index / width * 16]);
        Some(json!({"__identifier": kind, "iid": format!("{name}{index}"), "__pivot": [0, 0], "px": corner, "width": 16, "height": 16}))
    });
    let layers =
        [layer("Entities", "entityInstances", things.collect()), layer("IntGrid", "intGridCsv", tiles.collect())];
    json!({"identifier": name, "worldX": x * 16, "worldY": y * 16, "pxWid": width * 16, "pxHei": height * 16, "layerInstances": layers})
}

pub fn project(rooms: &[Room]) -> Value {
    let values =
        Value::from_iter(TILES.iter().zip(1..).map(|((_, name), value)| json!({"value": value, "identifier": name})));
    let (definitions, levels) =
        (json!({"layers": [{"uid": 1, "intGridValues": values}]}), Value::from_iter(rooms.iter().map(room)));
    json!({"jsonVersion": "1.5.3", "worldLayout": "Free", "defs": definitions, "levels": levels})
}

/// What `play` makes of them, under a legend file of `settings`.
pub fn joined(settings: &str, rooms: &[Room]) -> Arc<Level> {
    let files = [("world.ldtk", project(rooms).to_string().into_bytes()), ("world.legend.toml", settings.into())];
    let level = LevelName::new("world.ldtk")
        .load(&boxhop::kinds::built_in(), &mut Files::from_bundle(Bundle::from_iter(files)));
    level.unwrap_or_else(|problem| panic!("{problem}"))
}
