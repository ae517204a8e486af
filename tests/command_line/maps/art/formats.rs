//! The formats of images.

use std::{fs, io::Write};

use flate2::{Compression, write::ZlibEncoder};
use glam::uvec2;

use super::{drawn, image_layer, png, read_png, render, tmx};
use crate::common::{Home, dice::Dice};

const FIXTURES: [&str; 4] = ["quarters.jpg", "quarters.bmp", "quarters-indexed.bmp", "quarters.gif"];

fn fixture(name: &str) -> Vec<u8> {
    fs::read(crate::maps::fixture("images").join(name)).unwrap()
}

fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// `rest`, after its own length.
fn sized(rest: Vec<u8>) -> Vec<u8> {
    [&(rest.len() as u32 + 4).to_le_bytes()[..], &rest].concat()
}

/// 2 x 1 pixels: red, from a layer in front of a green one, and blue under a hidden group.
fn aseprite(is_indexed: bool) -> Vec<u8> {
    aseprite_times(is_indexed, 1)
}

/// The same, with each of its three cels repeated.
fn aseprite_times(is_indexed: bool, count: usize) -> Vec<u8> {
    let layer = |is_visible: u16, is_group: u16, depth| {
        sized(words(&[0x2004, is_visible, is_group, depth, 0, 0, 0, 255, 0, 0]))
    };
    let colors = [[0, 0, 0, 0], [255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255]];
    let cel = |layer, x, indices: &[u8]| {
        let samples = indices.iter().flat_map(|&it| if is_indexed { vec![it] } else { colors[usize::from(it)].into() });
        let mut packed = ZlibEncoder::new(Vec::new(), Compression::fast());
        packed.write_all(&Vec::from_iter(samples)).unwrap();
        let opaque_and_packed = vec![255, 2, 0, 0, 0, 0, 0, 0, 0, 0];
        let size = words(&[indices.len() as u16, 1]);
        sized([words(&[0x2005, layer, x, 0]), opaque_and_packed, size, packed.finish().unwrap()].concat())
    };
    let entries = colors.iter().flat_map(|color| [&[0, 0][..], color].concat()).collect();
    let palette = sized([words(&[0x2019, 4, 0, 0, 0, 3, 0, 0, 0, 0, 0]), entries].concat());
    let layers = [layer(1, 0, 0), layer(0, 1, 0), layer(1, 0, 1), layer(1, 0, 0)].concat();
    let cels = [cel(0, 0, &[2, 3]), cel(2, 1, &[2]), cel(3, 0, &[1, 0])].concat().repeat(count);
    let frame = sized([words(&[0xf1fa, 8, 100, 0, 8, 0]), palette, layers, cels].concat());
    let mut header = words(&[0xa5e0, 1, 2, 1, if is_indexed { 8 } else { 32 }, 1]);
    header.resize(124, 0);
    sized([header, frame].concat())
}

#[test]
fn each_format_is_told_by_its_content() {
    let (home, map) = (Home::new(), tmx([16, 16], &image_layer("", "image.png")));
    for name in FIXTURES {
        home.write("image.png", fixture(name));
        drawn(&home, "map.tmx", &map);
        let image = read_png(&home, "out.png");
        let found = [(3, 3), (12, 3), (3, 12), (12, 12)].map(|(x, y)| image.get(uvec2(x, y)).0);
        let expected = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255; 4]];
        let is_near = found.as_flattened().iter().zip(expected.as_flattened()).all(|(a, b)| a.abs_diff(*b) <= 4);
        assert!(is_near, "{name}: {found:?}");
    }
    for is_indexed in [false, true] {
        home.write("image.png", aseprite(is_indexed));
        assert_eq!(drawn(&home, "map.tmx", tmx([2, 1], &image_layer("", "image.png"))), "RB");
    }
}

#[test]
fn a_backdrop_or_a_sprite_may_be_of_any_format_that_a_tileset_may() {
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

/// A layer of an indexed Aseprite file of one pixel. With no `index`, it is a group.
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

/// The colour that is drawn of such a file. Navy is its transparent index.
fn pixel_of(header_flags: u16, layers: &[Layer]) -> [u8; 4] {
    let colors: [[u8; 4]; 3] = [[0, 0, 40, 255], [255, 0, 0, 255], [100, 100, 100, 255]];
    let entries = colors.iter().flat_map(|color| [&[0, 0][..], color].concat()).collect();
    let mut chunks = sized([words(&[0x2019, 3, 0, 0, 0, 2, 0, 0, 0, 0, 0]), entries].concat());
    for (number, &Layer { flags, depth, blend, opacity, index }) in (0..).zip(layers) {
        chunks.extend(sized(words(&[0x2004, flags, index.is_none().into(), depth, 0, 0, blend, opacity, 0, 0])));
        if let Some(index) = index {
            let opaque_and_raw = vec![255, 0, 0, 0, 0, 0, 0, 0, 0, 0];
            chunks
                .extend(sized([words(&[0x2005, number, 0, 0]), opaque_and_raw, words(&[1, 1]), vec![index]].concat()));
        }
    }
    let mut header = words(&[0xa5e0, 1, 1, 1, 8, header_flags]);
    header.resize(124, 0);
    let home = Home::new();
    home.write("image", sized([header, sized([words(&[0xf1fa, 0, 100, 0, 0, 0]), chunks].concat())].concat()));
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
fn an_image_may_be_wider_than_a_texture_but_not_of_any_size() {
    let (home, map) = (Home::new(), tmx([2, 1], &image_layer(r#"offsetx="-4999""#, "image")));
    home.write("image", png(&("R".repeat(5000) + "G")));
    assert_eq!(drawn(&home, "map.tmx", &map), "RG");
    let mut huge = fixture("quarters.gif");
    huge[6..10].fill(0xff);
    home.write("image", huge);
    let ran = render(&home, "map.tmx", map).ok();
    assert!(ran.err.contains("65535 x 65535 pixels, and the limit for a map's images is 128 million"), "{ran:?}");
}

#[test]
fn an_aseprite_file_may_not_have_any_number_of_layers() {
    let home = Home::new();
    home.write("image", aseprite_times(false, 334));
    let ran = render(&home, "map.tmx", tmx([2, 1], &image_layer("", "image"))).ok();
    assert!(ran.err.contains("too many layers; the limit is 1,000"), "{ran:?}");
}

#[test]
fn a_damaged_image_is_at_worst_a_note() {
    let (home, mut dice) = (Home::new(), Dice::new(1));
    for whole in FIXTURES.map(fixture).into_iter().chain([aseprite(false), aseprite(true), png("RG BW")]) {
        let mut layers = String::new();
        for copy in 0..200 {
            let mut bytes = whole.clone();
            // Headers come first.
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
