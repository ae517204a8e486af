//! Writes the Tiled maps that `scripts/bench art` plays, to the folder that is given on the command line.

use std::path::Path;
use std::{env, fs};

use boxhop::engine::{Color, Image};
use boxhop::format::encode_png;
use glam::{UVec2, uvec2};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

/// The side of a tile, in pixels.
const TILE: u32 = 32;
/// The number of tiles in each of the sheet's three rows.
const VARIANTS: u32 = 16;
/// The global id of the first tile in each row: opaque tiles, discs with hard edges, and translucent tiles.
const OPAQUE: u32 = 1;
const DISC: u32 = OPAQUE + VARIANTS;
const TRANSLUCENT: u32 = DISC + VARIANTS;

/// Makes the tileset's image, which has a row each of opaque tiles, discs and translucent tiles, with random grain.
fn tile_sheet(random: &mut Pcg32) -> Image {
    let size = uvec2(VARIANTS, 3) * TILE;
    let pixel = |index: u32| {
        let position = uvec2(index % size.x, index / size.x);
        let tile = position / TILE;
        let grain = random.next_u32() % 24;
        let is_in_disc = ((position % TILE).as_vec2() - 15.5).length() < 15.0;
        let opacity = match tile.y {
            0 => 255,
            1 if is_in_disc => 255,
            1 => 0,
            _ => 50 + grain,
        };
        let channels = [40 + tile.x * 6 + grain, 70 + tile.y * 60 + grain, 200 - tile.x * 8, opacity];
        Color(channels.map(|channel| channel as u8))
    };
    Image { size, pixels: (0..size.element_product()).map(pixel).collect() }
}

/// Makes a tile layer of `size` cells, with randomly flipped tiles from the sheet's row that begins at `first_gid`.
///
/// `percent_filled` takes a row of the layer, and returns the chance that each of its cells has a tile.
fn tile_layer(
    attributes: &str,
    size: UVec2,
    first_gid: u32,
    percent_filled: impl Fn(u32) -> u32,
    random: &mut Pcg32,
) -> String {
    let mut cells = Vec::new();
    for row in 0..size.y {
        for _ in 0..size.x {
            let tile = first_gid + random.next_u32() % VARIANTS;
            let flips = (random.next_u32() % 8) << 29;
            let is_filled = random.next_u32() % 100 < percent_filled(row);
            cells.push(if is_filled { (tile | flips).to_string() } else { "0".into() });
        }
    }
    let UVec2 { x: width, y: height } = size;
    let cells = cells.join(",");
    format!(r#"<layer {attributes} width="{width}" height="{height}"><data encoding="csv">{cells}</data></layer>"#)
}

/// Makes the tileset's entry that animates the tile `id`, by cycling through the group of four tiles that it is in.
fn animated_tile(id: u32) -> String {
    let frame = |step| format!(r#"<frame tileid="{}" duration="100"/>"#, id / 4 * 4 + (id + step) % 4);
    let frames: String = (0..4).map(frame).collect();
    format!(r#"<tile id="{id}"><animation>{frames}</animation></tile>"#)
}

/// Makes a map of `size` cells with a floor across its middle. Its six layers cover the screen about four times over.
fn map(size: UVec2, random: &mut Pcg32) -> String {
    let floor_row = size.y / 2;
    let layers = [
        tile_layer(r#"name="Sky" parallaxx="0.25" parallaxy="0.25""#, size, OPAQUE, |_| 100, random),
        tile_layer(r#"name="Hills" parallaxx="0.5" parallaxy="0.5""#, size, DISC, |_| 75, random),
        tile_layer(r##"name="Mist" parallaxx="0.75" tintcolor="#c0d0ff""##, size, TRANSLUCENT, |_| 100, random),
        tile_layer(r#"name="Decor""#, size, DISC, |_| 40, random),
        tile_layer(r#"name="Ground""#, size, OPAQUE, |row| if row >= floor_row { 100 } else { 0 }, random),
        tile_layer(r#"name="Foreground" parallaxx="1.25" opacity="0.8""#, size, TRANSLUCENT, |_| 40, random),
    ]
    .concat();
    let animations: String = (VARIANTS..3 * VARIANTS).map(animated_tile).collect();
    let UVec2 { x: width, y: height } = size;
    let floor_y = floor_row * TILE;
    format!(
        r#"<map width="{width}" height="{height}" tilewidth="{TILE}" tileheight="{TILE}">
        <tileset firstgid="1" tilewidth="{TILE}" tileheight="{TILE}"><image source="sheet.png"/>{animations}</tileset>
        {layers}<objectgroup><object name="Player" x="80" y="{floor_y}"/></objectgroup></map>"#
    )
}

fn main() {
    // `cargo bench` adds options of its own, such as `--bench`.
    let folder = env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or("target/art".into());
    let write = |name: &str, content: &[u8]| fs::write(Path::new(&folder).join(name), content).unwrap();
    let random = &mut Pcg32::seed_from_u64(1);
    fs::create_dir_all(&folder).unwrap();
    write("sheet.png", &encode_png(&tile_sheet(random)).unwrap());
    for size in [uvec2(300, 100), uvec2(1000, 300)] {
        write(&format!("{}x{}.tmx", size.x, size.y), map(size, random).as_bytes());
    }
    write("run.replay", "30,R\n30,R,J\n".repeat(30).as_bytes());
    // These legends turn the art on and off, so that the benchmark can compare the two.
    for art in [true, false] {
        write(&format!("{art}.toml"), format!("art = {art}\n").as_bytes());
    }
}
