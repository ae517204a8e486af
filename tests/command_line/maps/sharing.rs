//! The levels of a game share one copy of each image.

use std::sync::Arc;

use boxhop::engine::{Color, Image};
use boxhop::format::{Files, encode_png};
use boxhop::kinds;
use boxhop::screens::Campaign;

use crate::common::folder::Folder;

/// Returns a white PNG that is `width` pixels wide and one high.
fn sky(width: u32) -> Vec<u8> {
    encode_png(&Image { size: [width, 1].into(), pixels: vec![Color::WHITE; width as usize] }).unwrap()
}

#[test]
fn a_games_levels_share_one_copy_of_an_image_whatever_path_each_names_it_by() {
    let folder = Folder::new();
    let game =
        "name = 'G'\nbackdrop = 'sky.png'\n[[world]]\nname = 'W'\nlevels = ['a.txt', 'b.txt', 'more/c.txt', 'd.tmx']";
    let game = folder.write("game.toml", game);
    folder.write("sky.png", sky(1));
    folder.write("a.txt", "@G\n##");
    folder.write("b.txt", "@G\n##");
    folder.write("more/c.txt", "+++\nbackdrop = '../sky.png'\n+++\n@G\n##");
    folder.write("d.tmx", crate::maps::tmx(&crate::maps::tile_layer("Ground", "1,1,1,1,1,1")));

    let mut files = Files::default();
    let mut backdrops = || -> Vec<Arc<Image>> {
        let levels = Campaign::read(&game, &kinds::built_in(), &mut files).unwrap().levels;
        levels.iter().map(|game_level| game_level.level.spec().look.backdrop.clone().unwrap()).collect()
    };
    let first = backdrops();
    assert!(first.iter().all(|image| Arc::ptr_eq(image, &first[0])));

    // A program that reads the game again with the same `Files` sees what has been saved since.
    folder.write("sky.png", sky(2));
    assert!(backdrops().iter().all(|image| image.size.x == 2));
}
