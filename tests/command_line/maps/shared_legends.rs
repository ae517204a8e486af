//! A legend beside a tileset holds for every map that uses the tileset.

use crate::common::folder::{Folder, grid, savings};
use crate::maps::{tile_layer, tmx};

const TILESET: &str = r#"<tileset name="tiles" tilewidth="10" tileheight="10" tilecount="4" columns="2"/>"#;

/// Returns a map whose tileset is in `art/tiles.tsx`, and whose floor has the tile 2 in its middle.
fn map() -> String {
    tmx(&(r#"<tileset firstgid="1" source="art/tiles.tsx"/>"#.to_owned() + &tile_layer("Ground", "1,1,2,2,1,1")))
}

#[test]
fn a_tilesets_legend_holds_for_each_of_its_maps_and_a_maps_own_legend_wins() {
    let folder = Folder::new();
    folder.write("art/tiles.tsx", TILESET);
    folder.write(
        "art/tiles.tsx.legend.toml",
        "[tuning]\ndash = true\n[legend]\n'tile:tiles/1' = 'spikes'\n'name:Bat' = 'coin'",
    );
    folder.write("two.legend.toml", "[legend]\n'tile:tiles/1' = 'oneway'");
    let [one, two] = ["one.tmx", "two.tmx"].map(|name| folder.load(name, map()).unwrap());
    assert!(grid(&one).ends_with("##^^##") && grid(&two).ends_with("##==##"));
    assert_eq!([one.spec().tuning.typed.len(), two.spec().tuning.typed.len()], [1, 1]);
    assert!(one.notes().all(|note| !note.contains("selects nothing")), "another map may have the `Bat`");
}

#[test]
fn a_tilesets_legend_is_read_however_it_was_saved() {
    for saved in savings("[legend]\n'tile:tiles/1' = 'spikes'\n") {
        let folder = Folder::new();
        folder.write("art/tiles.tsx", TILESET);
        folder.write("art/tiles.tsx.legend.toml", saved);
        assert!(grid(&folder.load("one.tmx", map()).unwrap()).ends_with("##^^##"));
    }
}
