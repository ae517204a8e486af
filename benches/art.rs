//! Writes the maps that `scripts/bench art` plays, to the folder that it is given.

use std::{env, fs, path::Path};

use boxhop::engine::{Color, Image};
use boxhop::format::encode_png;
use glam::{UVec2, uvec2};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

const TILE: u32 = 32;
/// In each row of the sheet. The rows are opaque tiles, discs with hard edges, and see-through tiles.
const VARIANTS: u32 = 16;
const OPAQUE: u32 = 1;
const DISC: u32 = OPAQUE + VARIANTS;
const VEIL: u32 = DISC + VARIANTS;

fn sheet(random: &mut Pcg32) -> Image {
    let size = uvec2(VARIANTS, 3) * TILE;
    let pixel = |index: u32| {
        let at = uvec2(index % size.x, index / size.x);
        let (tile, grain) = (at / TILE, random.next_u32() % 24);
        let is_in_disc = ((at % TILE).as_vec2() - 15.5).length() < 15.0;
        let opacity = [255, if is_in_disc { 255 } else { 0 }, 50 + grain][tile.y as usize];
        Color([40 + tile.x * 6 + grain, 70 + tile.y * 60 + grain, 200 - tile.x * 8, opacity].map(|it| it as u8))
    };
    Image { size, pixels: (0..size.element_product()).map(pixel).collect() }
}

/// He runs along a floor across the middle. The layers fill a view about four times over.
fn map(size: UVec2, random: &mut Pcg32) -> String {
    let floor = size.y / 2;
    let mut layer = |attributes: &str, first: u32, percent: &dyn Fn(u32) -> u32| {
        let mut cell = |row| {
            let gid = (first + random.next_u32() % VARIANTS) | (random.next_u32() % 8) << 29;
            if random.next_u32() % 100 < percent(row) { gid.to_string() } else { "0".into() }
        };
        let cells = Vec::from_iter((0..size.element_product()).map(|index| cell(index / size.x))).join(",");
        format!(
            r#"<layer {attributes} width="{}" height="{}"><data encoding="csv">{cells}</data></layer>"#,
            size.x, size.y
        )
    };
    let layers = [
        layer(r#"name="Sky" parallaxx="0.25" parallaxy="0.25""#, OPAQUE, &|_| 100),
        layer(r#"name="Hills" parallaxx="0.5" parallaxy="0.5""#, DISC, &|_| 75),
        layer(r##"name="Mist" parallaxx="0.75" tintcolor="#c0d0ff""##, VEIL, &|_| 100),
        layer(r#"name="Decor""#, DISC, &|_| 40),
        layer(r#"name="Ground""#, OPAQUE, &|row| if row >= floor { 100 } else { 0 }),
        layer(r#"name="Foreground" parallaxx="1.25" opacity="0.8""#, VEIL, &|_| 40),
    ];
    let animation = |id: u32| {
        let frame = |step| format!(r#"<frame tileid="{}" duration="100"/>"#, id / 4 * 4 + (id + step) % 4);
        format!(r#"<tile id="{id}"><animation>{}</animation></tile>"#, String::from_iter((0..4).map(frame)))
    };
    format!(
        r#"<map width="{}" height="{}" tilewidth="{TILE}" tileheight="{TILE}">
        <tileset firstgid="1" tilewidth="{TILE}" tileheight="{TILE}"><image source="sheet.png"/>{}</tileset>
        {}<objectgroup><object name="Player" x="80" y="{}"/></objectgroup></map>"#,
        size.x,
        size.y,
        String::from_iter((VARIANTS..3 * VARIANTS).map(animation)),
        layers.concat(),
        floor * TILE,
    )
}

fn main() {
    let folder = env::args().skip(1).find(|it| !it.starts_with('-')).unwrap_or("target/art".into());
    let write = |name: &str, content: &[u8]| fs::write(Path::new(&folder).join(name), content).unwrap();
    let random = &mut Pcg32::seed_from_u64(1);
    fs::create_dir_all(&folder).unwrap();
    write("sheet.png", &encode_png(&sheet(random)).unwrap());
    for size in [uvec2(300, 100), uvec2(1000, 300)] {
        write(&format!("{}x{}.tmx", size.x, size.y), map(size, random).as_bytes());
    }
    write("run.replay", "30,R\n30,R,J\n".repeat(30).as_bytes());
    for art in [true, false] {
        write(&format!("{art}.toml"), format!("art = {art}\n").as_bytes());
    }
}
