//! Decoding each format of image.

use std::{fs, io::Write};

use flate2::{Compression, write::ZlibEncoder};
use glam::uvec2;

use super::{image_layer, png, read_png, render, rendered_letters, tmx};
use crate::common::{Home, dice::Dice};

const FIXTURES: [&str; 4] = ["quarters.jpg", "quarters.bmp", "quarters-indexed.bmp", "quarters.gif"];

/// Returns the bytes of an image in the fixtures folder.
fn fixture(name: &str) -> Vec<u8> {
    fs::read(crate::maps::fixture("images").join(name)).unwrap()
}

/// Returns 16-bit `words` as little-endian bytes.
fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// Joins `parts` into one record of an Aseprite file, which begins with its own length.
fn record(parts: &[Vec<u8>]) -> Vec<u8> {
    let body = parts.concat();
    [&(body.len() as u32 + 4).to_le_bytes()[..], &body].concat()
}

const FILE_MAGIC: u16 = 0xa5e0;
const FRAME_MAGIC: u16 = 0xf1fa;
const LAYER_CHUNK: u16 = 0x2004;
const CEL_CHUNK: u16 = 0x2005;
const PALETTE_CHUNK: u16 = 0x2019;

/// Returns an Aseprite file that is `width` pixels wide and one high, and has the one `frame`.
fn aseprite_file(width: u16, bits_per_pixel: u16, header_flags: u16, frame: Vec<u8>) -> Vec<u8> {
    let mut header = words(&[FILE_MAGIC, 1, width, 1, bits_per_pixel, header_flags]);
    header.resize(124, 0);
    record(&[header, frame])
}

/// Returns the chunk of an Aseprite file that defines a palette of `colors`.
fn palette_chunk(colors: &[[u8; 4]]) -> Vec<u8> {
    let count = colors.len() as u16;
    let entries = colors.iter().flat_map(|color| [&[0, 0][..], color].concat()).collect();
    record(&[words(&[PALETTE_CHUNK, count, 0, 0, 0, count - 1, 0, 0, 0, 0, 0]), entries])
}

/// Returns an Aseprite file of 2 x 1 pixels that should look red and blue.
///
/// The back layer is green and blue. A red pixel in the front layer covers the green, and a green pixel in a hidden
/// group must not cover the blue.
fn aseprite(is_indexed: bool) -> Vec<u8> {
    aseprite_with_repeated_cels(is_indexed, 1)
}

/// Returns an Aseprite file of 2 x 1 pixels that should look red and blue, with each of its three cels there `copies`
/// times.
fn aseprite_with_repeated_cels(is_indexed: bool, copies: usize) -> Vec<u8> {
    let colors = [[0, 0, 0, 0], [255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255]];
    let layer = |is_visible: bool, is_group: bool, depth| {
        record(&[words(&[LAYER_CHUNK, is_visible.into(), is_group.into(), depth, 0, 0, 0, 255, 0, 0])])
    };
    let cel = |layer_index, x, color_indices: &[u8]| {
        let mut compressor = ZlibEncoder::new(Vec::new(), Compression::fast());
        if is_indexed {
            compressor.write_all(color_indices).unwrap();
        } else {
            let samples: Vec<u8> = color_indices.iter().flat_map(|&index| colors[usize::from(index)]).collect();
            compressor.write_all(&samples).unwrap();
        }
        let opaque_and_compressed = vec![255, 2, 0, 0, 0, 0, 0, 0, 0, 0];
        let size = words(&[color_indices.len() as u16, 1]);
        record(&[words(&[CEL_CHUNK, layer_index, x, 0]), opaque_and_compressed, size, compressor.finish().unwrap()])
    };
    let layers = [layer(true, false, 0), layer(false, true, 0), layer(true, false, 1), layer(true, false, 0)].concat();
    let cels = [cel(0, 0, &[2, 3]), cel(2, 1, &[2]), cel(3, 0, &[1, 0])].concat().repeat(copies);
    let frame = record(&[words(&[FRAME_MAGIC, 8, 100, 0, 8, 0]), palette_chunk(&colors), layers, cels]);
    aseprite_file(2, if is_indexed { 8 } else { 32 }, 1, frame)
}

#[test]
fn an_images_format_is_recognised_by_its_content_and_not_its_name() {
    let home = Home::new();
    let map = tmx([16, 16], &image_layer("", "image.png"));
    for name in FIXTURES {
        home.write("image.png", fixture(name));
        rendered_letters(&home, "map.tmx", &map);
        let image = read_png(&home, "out.png");
        let found = [(3, 3), (12, 3), (3, 12), (12, 12)].map(|(x, y)| image.get(uvec2(x, y)).0);
        let expected = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255; 4]];
        // JPEG is lossy.
        let mut channels = found.as_flattened().iter().zip(expected.as_flattened());
        let is_near = channels.all(|(found, expected)| found.abs_diff(*expected) <= 4);
        assert!(is_near, "{name}: {found:?}");
    }
    for is_indexed in [false, true] {
        home.write("image.png", aseprite(is_indexed));
        assert_eq!(rendered_letters(&home, "map.tmx", tmx([2, 1], &image_layer("", "image.png"))), "RB");
    }
}

#[test]
fn a_backdrop_or_a_sprite_sheet_may_be_in_any_image_format() {
    let home = Home::new();
    home.write("level.txt", "+++\nbackdrop = 'image'\nsprites.guy.image = 'image'\n+++\n@.G\n###");
    for image in FIXTURES.map(fixture).into_iter().chain([aseprite(true)]) {
        home.write("image", image);
        home.run("check level.txt --states 1000").ok();
        home.run("render level.txt -o level.png").ok();
    }
    home.write("image", "version https://git-lfs.github.com/spec/v1\n");
    home.run("render level.txt -o level.png").fails_with("git lfs pull");
}

/// A layer of an Aseprite file of one pixel. `index` is that pixel's entry in the palette, and a group has none.
#[derive(Clone, Copy)]
struct Layer {
    flags: u16,
    depth: u16,
    blend: u16,
    opacity: u16,
    index: Option<u8>,
}

const GROUP: Layer = Layer { flags: 1, depth: 0, blend: 0, opacity: 255, index: None };
const NAVY: Layer = Layer { index: Some(0), ..GROUP };
const RED: Layer = Layer { index: Some(1), ..GROUP };
const GREY: Layer = Layer { index: Some(2), ..GROUP };

/// Makes an Aseprite file of one pixel from `layers`, and returns the colour that `render --art` draws for it.
///
/// The palette is navy, red and grey, and navy is the transparent index. In `header_flags`, 1 means that layers have an
/// opacity, and 2 that groups are flattened first.
fn pixel_of(header_flags: u16, layers: &[Layer]) -> [u8; 4] {
    let mut chunks = palette_chunk(&[[0, 0, 40, 255], [255, 0, 0, 255], [100, 100, 100, 255]]);
    for (number, &Layer { flags, depth, blend, opacity, index }) in (0..).zip(layers) {
        let is_group = index.is_none();
        chunks.extend(record(&[words(&[LAYER_CHUNK, flags, is_group.into(), depth, 0, 0, blend, opacity, 0, 0])]));
        if let Some(index) = index {
            let opaque_and_raw = vec![255, 0, 0, 0, 0, 0, 0, 0, 0, 0];
            chunks.extend(record(&[words(&[CEL_CHUNK, number, 0, 0]), opaque_and_raw, words(&[1, 1]), vec![index]]));
        }
    }
    let frame = record(&[words(&[FRAME_MAGIC, 0, 100, 0, 0, 0]), chunks]);
    let home = Home::new();
    home.write("image", aseprite_file(1, 8, header_flags, frame));
    render(&home, "map.tmx", tmx([1, 1], &image_layer("", "image"))).ok();
    read_png(&home, "out.png").get(uvec2(0, 0)).0
}

#[test]
fn an_aseprite_background_layer_shows_the_transparent_index() {
    assert_eq!(pixel_of(1, &[Layer { flags: 9, ..NAVY }]), [0, 0, 40, 255]);
    assert_eq!(pixel_of(1, &[RED, NAVY]), [255, 0, 0, 255]);
}

#[test]
fn an_aseprite_group_fades_and_blends_as_one_where_the_header_says_so() {
    let faded = [Layer { opacity: 64, ..GROUP }, Layer { depth: 1, ..GREY }, Layer { depth: 1, ..RED }];
    assert_eq!(pixel_of(3, &faded), [255, 0, 0, 64]);
    assert_eq!(pixel_of(1, &faded), [255, 0, 0, 255]);
    let half = Layer { opacity: 128, ..GROUP };
    assert_eq!(pixel_of(3, &[half, Layer { depth: 1, ..half }, Layer { depth: 2, ..RED }]), [255, 0, 0, 64]);
    let multiplied = [GREY, Layer { blend: 1, ..GROUP }, Layer { depth: 1, ..RED }];
    assert_eq!(pixel_of(3, &multiplied), [100, 0, 0, 255]);
}

#[test]
fn an_aseprite_layer_has_an_opacity_only_where_the_header_says_so() {
    assert_eq!(pixel_of(0, &[Layer { opacity: 0, ..RED }]), [255, 0, 0, 255]);
    assert_eq!(pixel_of(1, &[Layer { opacity: 64, ..RED }]), [255, 0, 0, 64]);
}

#[test]
fn an_aseprite_layer_can_subtract_and_divide() {
    assert_eq!(pixel_of(1, &[RED, Layer { blend: 17, ..GREY }]), [155, 0, 0, 255]);
    assert_eq!(pixel_of(1, &[GREY, Layer { blend: 18, ..RED }]), [100, 255, 255, 255]);
}

#[test]
fn a_maps_image_may_be_wider_than_a_texture_but_is_left_out_past_the_pixel_limit() {
    let home = Home::new();
    let map = tmx([2, 1], &image_layer(r#"offsetx="-4999""#, "image"));
    home.write("image", png(&("R".repeat(5000) + "G")));
    assert_eq!(rendered_letters(&home, "map.tmx", &map), "RG");
    let mut huge = fixture("quarters.gif");
    // These bytes of a GIF are its width and height.
    huge[6..10].fill(0xff);
    home.write("image", huge);
    let ran = render(&home, "map.tmx", map).ok();
    assert!(ran.err.contains("65535 x 65535 pixels, and the limit for a map's images is 128 million"), "{ran:?}");
}

#[test]
fn an_aseprite_file_with_too_many_layers_is_left_out() {
    let home = Home::new();
    home.write("image", aseprite_with_repeated_cels(false, 334));
    let ran = render(&home, "map.tmx", tmx([2, 1], &image_layer("", "image"))).ok();
    assert!(ran.err.contains("too many layers; the limit is 1,000"), "{ran:?}");
}

#[test]
fn a_damaged_image_gives_at_worst_a_note() {
    let home = Home::new();
    let mut dice = Dice::new(1);
    for whole in FIXTURES.map(fixture).into_iter().chain([aseprite(false), aseprite(true), png("RG BW")]) {
        let mut layers = String::new();
        for copy in 0..200 {
            let mut bytes = whole.clone();
            // Half of the damage is aimed at the header, which is at the start.
            let within = dice.pick(&[60, bytes.len()]).min(bytes.len());
            bytes[dice.below(within)] = dice.pick(&[0, 1, 2, 3, 4, 8, 16, 32, 0x80, 0xff]);
            let shorter = dice.below(bytes.len());
            bytes.truncate(dice.pick(&[usize::MAX, usize::MAX, shorter]));
            home.write(&copy.to_string(), bytes);
            layers += &image_layer("", &copy.to_string());
        }
        let ran = render(&home, "map.tmx", tmx([4, 4], &layers)).ok();
        assert!(ran.err.lines().all(|line| line.starts_with("note: ")), "{ran:?}");
    }
}
