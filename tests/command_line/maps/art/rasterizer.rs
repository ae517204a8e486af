//! Seeded maps, against Tiled's own `tmxrasterizer`.

use std::process::Command;

use boxhop::engine::{Color, Image};
use boxhop::format::encode_png;
use glam::{IVec2, UVec2, ivec2, uvec2};

use super::{read_png, render};
use crate::common::{Home, dice::Dice};

const MAPS: u64 = 60;
/// Of 255. Qt rounds at each step of a blend.
const TOLERANCE: u32 = 4;
const KEY: Color = Color::hex(0xff00ff);

/// A map that is being made up.
struct Maker<'a> {
    home: &'a Home,
    dice: Dice,
    cells: UVec2,
    cell: UVec2,
    is_infinite: bool,
    /// Qt lightens a half-clear pixel as it tints it, so a map has either tints or such pixels.
    is_tinted: bool,
    gids: Vec<u32>,
    images: usize,
    /// The least offset of any layer. `tmxrasterizer` widens its picture by it.
    overhang: IVec2,
}

impl Maker<'_> {
    fn number(&mut self, least: i32, most: i32) -> i32 {
        least + self.dice.below((most - least + 1) as usize) as i32
    }

    fn pair(&mut self, least: i32, most: i32) -> IVec2 {
        ivec2(self.number(least, most), self.number(least, most))
    }

    fn one_in(&mut self, odds: usize) -> bool {
        self.dice.below(odds) == 0
    }

    /// Of noise, so that a pixel out of place shows.
    fn image(&mut self, size: UVec2, may_be_keyed: bool) -> String {
        let half = if self.is_tinted { 255 } else { 128 };
        let pixel = |index: u32| {
            // Tiled 1.8 darkens a wholly opaque tile that its tint should fade, so no tile is that.
            if self.is_tinted && (index % size.x + index / size.x).is_multiple_of(3) {
                return Color([0; 4]);
            }
            let [red, green, blue] = [(); 3].map(|()| self.dice.below(256) as u8);
            let noise = Color([red, green, blue, self.dice.pick(&[255, 255, 255, half, 0])]);
            self.dice.pick(&[noise, noise, noise, noise, KEY])
        };
        let image = Image { size, pixels: (0..size.element_product()).map(pixel).collect() };
        self.images += 1;
        self.home.write(&format!("{}.png", self.images), encode_png(&image).unwrap());
        let key = if may_be_keyed && self.one_in(3) { r#"trans="ff00ff""# } else { "" };
        format!(r#"<image source="{}.png" width="{}" height="{}" {key}/>"#, self.images, size.x, size.y)
    }

    fn tileset(&mut self, first: u32) -> String {
        let size = if self.one_in(2) { self.cell } else { self.pair(3, 24).as_uvec2() };
        let offset = if self.one_in(2) { IVec2::ZERO } else { self.pair(-6, 6) };
        let (margin, spacing) = (self.number(0, 3) as u32, self.number(0, 3) as u32);
        let body = if self.one_in(3) {
            let tile = |id: u32| {
                self.gids.push(first + id);
                let size = self.pair(3, 24).as_uvec2();
                format!(r#"<tile id="{id}">{}</tile>"#, self.image(size, false))
            };
            [0, 3, 40].map(tile).concat()
        } else {
            let (count, spare) = (self.pair(2, 4).as_uvec2(), self.pair(0, 2).as_uvec2());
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

    fn gid(&mut self, flips: &[u32]) -> u32 {
        self.dice.pick(&self.gids) | self.dice.pick(flips) << 29
    }

    fn csv(&mut self, size: UVec2) -> String {
        let cell = |_| if self.one_in(3) { 0 } else { self.gid(&[0, 1, 2, 3, 4, 5, 6, 7]) }.to_string();
        (0..size.element_product()).map(cell).collect::<Vec<_>>().join(",")
    }

    fn data(&mut self) -> String {
        if !self.is_infinite {
            return self.csv(self.cells);
        }
        let chunk =
            |(x, y)| format!(r#"<chunk x="{x}" y="{y}" width="16" height="16">{}</chunk>"#, self.csv(uvec2(16, 16)));
        [(-16, -16), (0, -16), (0, 0)].map(chunk).concat()
    }

    fn object(&mut self) -> String {
        let (gid, place, degrees) = (self.gid(&[0, 2, 4, 6]), self.pair(0, 80), self.dice.pick(&[0, 0, 90, 180, 270]));
        format!(r#"<object gid="{gid}" x="{}" y="{}" rotation="{degrees}"/>"#, place.x, place.y)
    }

    fn layer(&mut self, inherited: IVec2, depth: usize) -> String {
        let offset = if self.one_in(2) { IVec2::ZERO } else { self.pair(-9, 9) };
        let (opacity, is_visible) = (self.dice.pick(&[1.0, 1.0, 0.8, 0.5]), !self.one_in(8));
        let tint = self.dice.pick(&["#ffffff", "#ff8040", "#c040c0ff"]);
        let tint = if self.is_tinted { format!(r#"tintcolor="{tint}""#) } else { String::new() };
        let IVec2 { x, y } = offset;
        let shared =
            format!(r#"offsetx="{x}" offsety="{y}" opacity="{opacity}" visible="{}" {tint}"#, u8::from(is_visible));
        if depth < 2 && self.one_in(4) {
            return format!(
                "<group {shared}>{}</group>",
                [(); 2].map(|()| self.layer(inherited + offset, depth + 1)).concat()
            );
        }
        self.overhang = self.overhang.min(inherited + offset);
        match self.dice.below(6) {
            0 if !self.is_infinite => format!("<imagelayer {shared}>{}</imagelayer>", self.image(uvec2(20, 15), true)),
            1 => format!("<objectgroup {shared}>{}</objectgroup>", [(); 12].map(|()| self.object()).concat()),
            _ => self.tile_layer(&shared),
        }
    }

    fn tile_layer(&mut self, attributes: &str) -> String {
        let (UVec2 { x, y }, data) = (self.cells, self.data());
        format!(r#"<layer width="{x}" height="{y}" {attributes}><data encoding="csv">{data}</data></layer>"#)
    }

    fn map(&mut self) -> String {
        let order = self.dice.pick(&["right-down", "right-up", "left-down", "left-up"]);
        let body = [1, 101, 201].map(|first| self.tileset(first)).concat()
            + &self.tile_layer("")
            + &[(); 3].map(|()| self.layer(IVec2::ZERO, 0)).concat();
        let ([width, height], [across, down]) = (self.cells.to_array(), self.cell.to_array());
        format!(
            r#"<map orientation="orthogonal" renderorder="{order}" width="{width}" height="{height}"
            tilewidth="{across}" tileheight="{down}" infinite="{}">{body}</map>"#,
            u8::from(self.is_infinite)
        )
    }
}

fn look_alike(one: Color, other: Color) -> bool {
    let seen =
        |Color([red, green, blue, alpha])| [red, green, blue, 255].map(|it| u32::from(it) * u32::from(alpha) / 255);
    seen(one).into_iter().zip(seen(other)).all(|(one, other)| one.abs_diff(other) <= TOLERANCE)
}

/// The share of a map's pixels that both draw alike.
fn agreement(seed: u64) -> f64 {
    let (home, mut dice) = (&Home::new(), Dice::new(seed));
    let [cells, cell] = [(); 2].map(|()| uvec2(dice.pick(&[7, 8, 12]), dice.pick(&[5, 8, 16])));
    let (is_infinite, is_tinted) = (dice.below(6) == 0, dice.below(2) == 0);
    let mut maker =
        Maker { home, dice, cells, cell, is_infinite, is_tinted, gids: Vec::new(), images: 0, overhang: IVec2::ZERO };
    assert_eq!(render(home, "map.tmx", maker.map()).ok().err, "");
    let mut tiled = Command::new("tmxrasterizer");
    tiled
        .args(["--no-smoothing", "map.tmx", "tiled.png"])
        .current_dir(home.path(""))
        .env("QT_QPA_PLATFORM", "offscreen");
    let ran = tiled.output().expect("tmxrasterizer is needed; `scripts/packages tiled` installs it");
    assert!(ran.status.success(), "{ran:?}");

    let (ours, theirs) = (read_png(home, "out.png"), read_png(home, "tiled.png"));
    assert_eq!(ours.size, cell * if is_infinite { uvec2(32, 32) } else { cells });
    let pixels = (0..ours.size.y).flat_map(|y| (0..ours.size.x).map(move |x| uvec2(x, y)));
    let alike = pixels.filter(|&pixel| look_alike(ours.get(pixel), theirs.get(pixel + (-maker.overhang).as_uvec2())));
    alike.count() as f64 / ours.pixels.len() as f64
}

#[test]
fn every_map_agrees_with_tiled_on_99_percent_of_its_pixels() {
    let shares = (0..MAPS).map(|seed| (seed, agreement(seed)));
    let misses: Vec<_> = shares.filter(|&(_, share)| share < 0.99).collect();
    assert!(misses.is_empty(), "seeds and shares: {misses:?}");
}
