//! Compares `render --art` with Tiled's own `tmxrasterizer`, on randomly generated maps.

use std::process::Command;

use boxhop::engine::{Color, Image};
use boxhop::format::encode_png;
use glam::{IVec2, UVec2, ivec2, uvec2};

use super::{read_png, render};
use crate::common::{Home, dice::Dice};

const MAP_COUNT: u64 = 60;
/// How far a channel, out of 255, may differ. Qt rounds at each step of a blend.
const TOLERANCE: u32 = 4;
/// The colour that some images declare to be transparent.
const TRANSPARENT_KEY: Color = Color::hex(0xff00ff);

/// Generates a random Tiled map, and writes its images to `home`.
struct MapGenerator<'a> {
    home: &'a Home,
    dice: Dice,
    /// The map's width and height, in cells.
    cells: UVec2,
    /// The size of a cell, in pixels.
    cell: UVec2,
    is_infinite: bool,
    /// Qt lightens a half-clear pixel as it tints it, so a map has either tints or such pixels.
    is_tinted: bool,
    /// The global ids of all the tiles so far.
    gids: Vec<u32>,
    /// The number of images written so far.
    images: usize,
    /// The most negative offset of any layer. `tmxrasterizer` enlarges its picture by that much.
    overhang: IVec2,
}

impl MapGenerator<'_> {
    /// Returns a random number from `least` to `most` inclusive.
    fn number(&mut self, least: i32, most: i32) -> i32 {
        least + self.dice.below((most - least + 1) as usize) as i32
    }

    /// Returns two random numbers from `least` to `most` inclusive.
    fn pair(&mut self, least: i32, most: i32) -> IVec2 {
        ivec2(self.number(least, most), self.number(least, most))
    }

    /// Returns true with a probability of 1 in `odds`.
    fn one_in(&mut self, odds: usize) -> bool {
        self.dice.below(odds) == 0
    }

    /// Writes an image of random pixels, so that any pixel out of place shows, and returns the XML element that names
    /// it.
    fn image(&mut self, size: UVec2, may_be_keyed: bool) -> String {
        let half = if self.is_tinted { 255 } else { 128 };
        let pixel = |index: u32| {
            // Tiled 1.8 darkens a wholly opaque tile that its tint should fade, so no tile is that.
            if self.is_tinted && (index % size.x + index / size.x).is_multiple_of(3) {
                return Color([0; 4]);
            }
            let [red, green, blue] = [(); 3].map(|()| self.dice.below(256) as u8);
            let noise = Color([red, green, blue, self.dice.pick(&[255, 255, 255, half, 0])]);
            self.dice.pick(&[noise, noise, noise, noise, TRANSPARENT_KEY])
        };
        let image = Image { size, pixels: (0..size.element_product()).map(pixel).collect() };
        self.images += 1;
        self.home.write(&format!("{}.png", self.images), encode_png(&image).unwrap());
        let key = if may_be_keyed && self.one_in(3) { r#"trans="ff00ff""# } else { "" };
        format!(r#"<image source="{}.png" width="{}" height="{}" {key}/>"#, self.images, size.x, size.y)
    }

    /// Returns a random tileset whose first global id is `first`: a sheet, or a collection of separate images.
    fn tileset(&mut self, first: u32) -> String {
        let size = if self.one_in(2) { self.cell } else { self.pair(3, 24).as_uvec2() };
        let offset = if self.one_in(2) { IVec2::ZERO } else { self.pair(-6, 6) };
        let margin = self.number(0, 3) as u32;
        let spacing = self.number(0, 3) as u32;
        let body = if self.one_in(3) {
            let tile = |id: u32| {
                self.gids.push(first + id);
                let size = self.pair(3, 24).as_uvec2();
                format!(r#"<tile id="{id}">{}</tile>"#, self.image(size, false))
            };
            [0, 3, 40].map(tile).concat()
        } else {
            let count = self.pair(2, 4).as_uvec2();
            let spare = self.pair(0, 2).as_uvec2();
            self.gids.extend(first..first + count.element_product());
            let animated = r#"<tile id="1"><animation><frame tileid="2" duration="100"/></animation></tile>"#;
            self.image(margin + count * (size + spacing) - spacing + spare, true) + animated
        };
        let alignment = self.dice.pick(&["unspecified", "topleft", "bottomright"]);
        format!(
            r#"<tileset firstgid="{first}" name="{first}" tilewidth="{}" tileheight="{}" margin="{margin}"
            spacing="{spacing}" objectalignment="{alignment}"><tileoffset x="{}" y="{}"/>{body}</tileset>"#,
            size.x, size.y, offset.x, offset.y
        )
    }

    /// Returns the global id of a random tile, with one of `flips` in its top three bits.
    fn gid(&mut self, flips: &[u32]) -> u32 {
        self.dice.pick(&self.gids) | self.dice.pick(flips) << 29
    }

    /// Returns random cells for a rectangle of `size`, as comma-separated global ids.
    fn csv(&mut self, size: UVec2) -> String {
        let cell = |_| if self.one_in(3) { 0 } else { self.gid(&[0, 1, 2, 3, 4, 5, 6, 7]) }.to_string();
        (0..size.element_product()).map(cell).collect::<Vec<_>>().join(",")
    }

    /// Returns the contents of a tile layer's `<data>`: three chunks if the map is infinite, and otherwise all its
    /// cells.
    fn data(&mut self) -> String {
        if !self.is_infinite {
            return self.csv(self.cells);
        }
        let chunk =
            |(x, y)| format!(r#"<chunk x="{x}" y="{y}" width="16" height="16">{}</chunk>"#, self.csv(uvec2(16, 16)));
        [(-16, -16), (0, -16), (0, 0)].map(chunk).concat()
    }

    /// Returns a tile object with a random tile, position, flips and quarter turn.
    fn object(&mut self) -> String {
        let gid = self.gid(&[0, 2, 4, 6]);
        let place = self.pair(0, 80);
        let degrees = self.dice.pick(&[0, 0, 90, 180, 270]);
        format!(r#"<object gid="{gid}" x="{}" y="{}" rotation="{degrees}"/>"#, place.x, place.y)
    }

    /// Returns a random layer or group, inside `depth` groups whose offsets add up to `inherited`.
    fn layer(&mut self, inherited: IVec2, depth: usize) -> String {
        let offset = if self.one_in(2) { IVec2::ZERO } else { self.pair(-9, 9) };
        let opacity = self.dice.pick(&[1.0, 1.0, 0.8, 0.5]);
        let is_visible = !self.one_in(8);
        let tint = self.dice.pick(&["#ffffff", "#ff8040", "#c040c0ff"]);
        let tint = if self.is_tinted { format!(r#"tintcolor="{tint}""#) } else { String::new() };
        let IVec2 { x, y } = offset;
        let shared =
            format!(r#"offsetx="{x}" offsety="{y}" opacity="{opacity}" visible="{}" {tint}"#, u8::from(is_visible));
        if depth < 2 && self.one_in(4) {
            let children: String = (0..2).map(|_| self.layer(inherited + offset, depth + 1)).collect();
            return format!("<group {shared}>{children}</group>");
        }
        self.overhang = self.overhang.min(inherited + offset);
        match self.dice.below(6) {
            0 if !self.is_infinite => format!("<imagelayer {shared}>{}</imagelayer>", self.image(uvec2(20, 15), true)),
            1 => format!("<objectgroup {shared}>{}</objectgroup>", (0..12).map(|_| self.object()).collect::<String>()),
            _ => self.tile_layer(&shared),
        }
    }

    /// Returns a layer of random tiles that has these XML `attributes`.
    fn tile_layer(&mut self, attributes: &str) -> String {
        let UVec2 { x, y } = self.cells;
        let data = self.data();
        format!(r#"<layer width="{x}" height="{y}" {attributes}><data encoding="csv">{data}</data></layer>"#)
    }

    /// Returns the text of a whole map, with three tilesets, a plain tile layer and three random layers.
    fn map(&mut self) -> String {
        let order = self.dice.pick(&["right-down", "right-up", "left-down", "left-up"]);
        let body = [1, 101, 201].map(|first| self.tileset(first)).concat()
            + &self.tile_layer("")
            + &(0..3).map(|_| self.layer(IVec2::ZERO, 0)).collect::<String>();
        let [width, height] = self.cells.to_array();
        let [across, down] = self.cell.to_array();
        format!(
            r#"<map orientation="orthogonal" renderorder="{order}" width="{width}" height="{height}"
            tilewidth="{across}" tileheight="{down}" infinite="{}">{body}</map>"#,
            u8::from(self.is_infinite)
        )
    }
}

/// Returns whether two colours are the same within the tolerance, once each is multiplied by its opacity.
fn look_alike(one: Color, other: Color) -> bool {
    let premultiplied = |Color([red, green, blue, alpha])| {
        [red, green, blue, 255].map(|channel| u32::from(channel) * u32::from(alpha) / 255)
    };
    premultiplied(one).into_iter().zip(premultiplied(other)).all(|(one, other)| one.abs_diff(other) <= TOLERANCE)
}

/// Generates a map from `seed`, and returns the fraction of its pixels that boxhop and `tmxrasterizer` draw alike.
fn agreement(seed: u64) -> f64 {
    let home = &Home::new();
    let mut dice = Dice::new(seed);
    let cells = uvec2(dice.pick(&[7, 8, 12]), dice.pick(&[5, 8, 16]));
    let cell = uvec2(dice.pick(&[7, 8, 12]), dice.pick(&[5, 8, 16]));
    let is_infinite = dice.below(6) == 0;
    let is_tinted = dice.below(2) == 0;
    let mut generator = MapGenerator {
        home,
        dice,
        cells,
        cell,
        is_infinite,
        is_tinted,
        gids: Vec::new(),
        images: 0,
        overhang: IVec2::ZERO,
    };
    assert_eq!(render(home, "map.tmx", generator.map()).ok().err, "");
    let mut tiled = Command::new("tmxrasterizer");
    tiled
        .args(["--no-smoothing", "map.tmx", "tiled.png"])
        .current_dir(home.path(""))
        .env("QT_QPA_PLATFORM", "offscreen");
    let ran = tiled.output().expect("tmxrasterizer is needed; `scripts/packages tiled` installs it");
    assert!(ran.status.success(), "{ran:?}");

    let ours = read_png(home, "out.png");
    let theirs = read_png(home, "tiled.png");
    assert_eq!(ours.size, cell * if is_infinite { uvec2(32, 32) } else { cells });
    let pixels = (0..ours.size.y).flat_map(|y| (0..ours.size.x).map(move |x| uvec2(x, y)));
    let alike =
        pixels.filter(|&pixel| look_alike(ours.get(pixel), theirs.get(pixel + (-generator.overhang).as_uvec2())));
    alike.count() as f64 / ours.pixels.len() as f64
}

#[test]
fn render_art_agrees_with_tileds_rasterizer_on_99_percent_of_each_random_maps_pixels() {
    let shares = (0..MAP_COUNT).map(|seed| (seed, agreement(seed)));
    let misses: Vec<_> = shares.filter(|&(_, share)| share < 0.99).collect();
    assert!(misses.is_empty(), "seeds and shares: {misses:?}");
}
