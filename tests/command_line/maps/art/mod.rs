//! A map's own art, in `render --art` and in `play`.
//!
//! The tests write tiny images as text, with a letter for each pixel and a space between rows. `RG BW` is 2 x 2 pixels:
//! red and green over blue and white. Each image in `fixtures/images` has those four quarters, at 16 x 16.

mod formats;
mod ldtk;
mod play;
#[cfg(target_os = "linux")]
mod rasterizer;
mod tiled;

use std::{fs, io::Cursor};

use boxhop::engine::{Color, Image};
use boxhop::format::encode_png;
use glam::uvec2;

use crate::common::{Home, Ran};

/// The letter for each colour. A lower-case letter is half transparent.
const COLORS: [(char, [u8; 4]); 8] = [
    ('.', [0, 0, 0, 0]),
    ('R', [255, 0, 0, 255]),
    ('G', [0, 255, 0, 255]),
    ('B', [0, 0, 255, 255]),
    ('W', [255, 255, 255, 255]),
    ('K', [0, 0, 0, 255]),
    ('Y', [255, 255, 0, 255]),
    ('r', [255, 0, 0, 128]),
];

/// Makes a PNG file from `rows` of the letters in [`COLORS`], with spaces between the rows.
fn png(rows: &str) -> Vec<u8> {
    let color_of = |letter: char| COLORS.iter().find(|&&(known, _)| known == letter).map(|&(_, rgba)| Color(rgba));
    let pixels: Vec<Color> = rows.chars().filter_map(color_of).collect();
    let height = rows.split(' ').count() as u32;
    encode_png(&Image { size: uvec2(pixels.len() as u32 / height, height), pixels }).unwrap()
}

/// Writes `image` as rows of the letters in [`COLORS`]. A colour that has no letter is written as its four channels.
fn letters(image: &Image) -> String {
    let letter_of = |color: &Color| match COLORS.iter().find(|(_, rgba)| *rgba == color.0) {
        Some((letter, _)) => letter.to_string(),
        None => format!("{:?}", color.0),
    };
    let rows = image.pixels.chunks(image.size.x as usize).map(|row| row.iter().map(letter_of).collect());
    rows.collect::<Vec<String>>().join(" ")
}

/// Decodes the RGBA PNG file `name` in `home`, without using boxhop's own loader.
fn read_png(home: &Home, name: &str) -> Image {
    let mut reader = png::Decoder::new(Cursor::new(fs::read(home.path(name)).unwrap())).read_info().unwrap();
    let mut samples = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut samples).unwrap();
    assert_eq!(frame.color_type, png::ColorType::Rgba);
    Image { size: uvec2(frame.width, frame.height), pixels: samples.as_chunks().0.iter().copied().map(Color).collect() }
}

/// Returns a home folder that holds `quarters.png`, which is red and green over blue and white.
fn home_with_image() -> Home {
    let home = Home::new();
    home.write("quarters.png", png("RG BW"));
    home
}

/// Saves `map` as the file `name`, and runs `render --art` on it to make `out.png`.
fn render(home: &Home, name: &str, map: impl AsRef<[u8]>) -> Ran {
    home.write(name, map);
    home.run(&format!("render {name} -o out.png --art"))
}

/// Runs `render --art` on `map`, asserts that it gives no note, and returns the picture as [`letters`].
#[track_caller]
fn rendered_letters(home: &Home, name: &str, map: impl AsRef<[u8]>) -> String {
    assert_eq!(render(home, name, map).ok().err, "");
    letters(&read_png(home, "out.png"))
}

/// Returns a Tiled map of just one cell, which is `width` x `height` pixels.
fn tmx([width, height]: [u32; 2], body: &str) -> String {
    format!(r#"<map width="1" height="1" tilewidth="{width}" tileheight="{height}">{body}</map>"#)
}

/// Returns a Tiled image layer that shows `file`.
fn image_layer(attributes: &str, file: &str) -> String {
    format!(r#"<imagelayer {attributes}><image source="{file}"/></imagelayer>"#)
}

#[test]
fn render_art_refuses_anything_but_an_orthogonal_map_and_a_png_output() {
    let home = home_with_image();
    render(&home, "level.txt", "@.G\n###").fails_with("a text level has no art");
    home.run("render first-steps -o out.png --art").fails_with("a text level has no art");
    render(&home, "run.replay", "30,R\n").fails_with("a replay has no art");
    home.run("render run.replay -o out.gif --art").fails_with("a replay has no art");
    render(&home, "set.tsx", "<tileset/>").fails_with("this is a tileset");
    render(&home, "map.tmx", r#"<map orientation="isometric"/>"#).fails_with("the map is isometric");
    home.run("render map.tmx -o out.gif --art").fails_with("must end in `.png`");
    assert!(!home.path("out.png").exists() && !home.path("out.gif").exists());
}

#[test]
fn each_missing_or_damaged_image_gives_one_note_and_the_rest_is_drawn() {
    let home = home_with_image();
    home.write("cut.png", &png("RG BW")[..50]);
    home.write("words.png", "words");
    let files = ["lost.png", "quarters.png", "cut.png", "lost.png", "words.png"];
    let ran = render(&home, "map.tmx", tmx([2, 2], &files.map(|file| image_layer("", file)).concat())).ok();
    let notes = ["lost.png is left out: no such file", "cut.png is left out: it is damaged", "words.png is left out"];
    assert!(ran.err.lines().count() == 3 && notes.iter().all(|note| ran.err.contains(note)), "{ran:?}");
    assert_eq!(letters(&read_png(&home, "out.png")), "RG BW");
}

#[test]
fn render_art_does_not_overwrite_an_image_that_the_map_names() {
    let home = home_with_image();
    for name in ["quarters.png", "Quarters.PNG"] {
        home.write("map.tmx", tmx([2, 2], &image_layer(r#"visible="0""#, name)));
        home.run("render map.tmx -o quarters.png --art").fails_with("won't be replaced");
    }
}

#[test]
fn render_art_refuses_a_map_that_is_empty_or_too_large() {
    let home = home_with_image();
    render(&home, "map.tmx", tmx([u32::MAX, u32::MAX], "")).fails_with("the limit for its art is 128 million pixels");
    render(&home, "map.tmx", tmx([1, 1], "").replace(r#" width="1""#, r#" width="0""#)).fails_with("at least one");
    let everywhere = image_layer(r#"repeatx="1" repeaty="1""#, "quarters.png").repeat(11);
    render(&home, "map.tmx", tmx([10_000, 10_000], &everywhere)).fails_with("the limit is 1,000 million pixels");
    let full =
        format!(r#"<layer width="2001" height="2000"><data encoding="csv">{}</data></layer>"#, "1,".repeat(4_002_000));
    render(&home, "map.tmx", tmx([1, 1], &full)).fails_with("the limit is 4 million");
}

#[test]
fn a_map_that_is_loaded_without_pixels_opens_no_image() {
    let name = boxhop::format::LevelName::new(crate::maps::fixture("cave.tmx"));
    let mut files = boxhop::format::Files::without_pixels();
    name.load(&boxhop::kinds::built_in(), &mut files).unwrap();
    assert!(files.paths.iter().all(|path| path.extension().is_none_or(|extension| extension != "png")), "{files:?}");
}
