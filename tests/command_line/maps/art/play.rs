//! What the player sees in a map that has its own art. In the Tiled maps here, a cell is 10 of the editor's pixels.

use std::sync::Arc;

use boxhop::engine::{Color, Image, Medium, PatchCache, Picture, Viewport};
use boxhop::format::{Files, LevelName, encode_png};
use boxhop::rules::{Level, Palette};
use boxhop::show::{ViewState, ViewTransform, draw_art, overview, view};
use boxhop::{Buttons, GameState, kinds, step_with};
use glam::{UVec2, Vec2, uvec2, vec2};
use proptest::prelude::*;
use serde_json::{Value, json};

use super::{letters, png};
use crate::common::folder::{Folder, damaged};
use crate::common::seeded;
use crate::maps::{mark, object_layer};

const RED: Color = Color::hex(0xff0000);
const GREEN: Color = Color::hex(0x00ff00);
const BLUE: Color = Color::hex(0x0000ff);
const YELLOW: Color = Color::hex(0xffff00);
/// The maps' background colour.
const GREY: Color = Color::hex(0x808080);
/// The colour of ground that boxhop draws in its own style.
const OWN_GROUND: Color = Palette::ALL[0].ground;

/// Makes a PNG file of `size`, with the `color` of each pixel given by a function of its column and row.
fn image(size: UVec2, color: impl Fn(UVec2) -> Color) -> Vec<u8> {
    let pixels = (0..size.element_product()).map(|index| color(uvec2(index % size.x, index / size.x))).collect();
    encode_png(&Image { size, pixels }).unwrap()
}

/// Returns a folder with `tiles.png`. Its tiles 1 to 4 are red, green, blue and yellow, and 5 is red on the left and
/// blue on the right.
fn folder_with_tiles() -> Folder {
    let folder = Folder::new();
    let color = |at: UVec2| [RED, GREEN, BLUE, YELLOW, if at.x < 45 { RED } else { BLUE }][at.x as usize / 10];
    folder.write("tiles.png", image(uvec2(50, 10), color));
    folder
}

/// Returns a Tiled map of 60 x 4 cells that uses `tiles.png`, with the entries `tiles` in its tileset. Tile 6 is in an
/// image that is missing.
fn map(tiles: &str, layers: &[String]) -> String {
    let tileset = |first, file, tiles| {
        format!(
            r#"<tileset firstgid="{first}" tilewidth="10" tileheight="10"><image source="{file}"/>{tiles}</tileset>"#
        )
    };
    let body = tileset(1, "tiles.png", tiles) + &tileset(6, "lost.png", "") + &layers.concat();
    format!(r##"<map width="60" height="4" tilewidth="10" tileheight="10" backgroundcolor="#808080">{body}</map>"##)
}

/// Returns a tile layer of 60 x 4 cells. `rows` has a digit for each tile and a dot for none, with spaces between the
/// rows. The last cell of each row is repeated to the right edge.
fn layer(attributes: &str, rows: &str) -> String {
    let mut cells = Vec::new();
    for row in rows.split(' ') {
        let last = row.chars().last().unwrap();
        let full_row = row.chars().chain(std::iter::repeat(last)).take(60);
        cells.extend(full_row.map(|cell| cell.to_string().replace('.', "0")));
    }
    let cells = cells.join(",");
    format!(r#"<layer {attributes} width="60" height="4"><data encoding="csv">{cells}</data></layer>"#)
}

/// Returns a layer whose bottom row is solid green tiles.
fn ground() -> String {
    layer(r#"name="Ground""#, ". . . 2")
}

/// Returns an object layer that has `objects`, and the start at [1, 2].
fn start_and(objects: &str) -> String {
    object_layer("Things", &(mark(r#"name="Player""#, [1, 2]) + objects))
}

/// Returns an object layer that makes the bottom row solid, and has no art.
fn plain_floor() -> String {
    object_layer("Collision", r#"<object x="0" y="30" width="600" height="10"/>"#)
}

/// Returns the first state of a map that has these `layers`.
fn start(layers: &[String]) -> GameState {
    GameState::new(folder_with_tiles().load("map.tmx", map("", layers)).unwrap())
}

/// Returns the state after `buttons` are held for `ticks`.
fn after(state: &GameState, ticks: usize, buttons: Buttons) -> GameState {
    (0..ticks).fold(state.clone(), |state, _| step_with(&state, buttons))
}

/// Asserts that one of the notes on the level's art contains every one of `parts`.
#[track_caller]
fn assert_art_noted(level: &Level, parts: &[&str]) {
    let notes = level.spec().look.art.notes();
    assert!(notes.iter().any(|note| parts.iter().all(|part| note.as_str().contains(part))), "{notes:?}");
}

/// A picture of what the player sees, at two pixels to each unit of the view.
struct Screenshot {
    image: Image,
    transform: ViewTransform,
}

impl Screenshot {
    /// Paints the view of `state` in a window, with the camera settled on the player.
    fn of(state: &GameState) -> Self {
        let view_state = ViewState::new(state);
        let image = Image::from_picture(&view(state, &view_state, Viewport::WINDOW, 1.0), uvec2(1280, 720), 2.0);
        Self { image, transform: view_state.transform(state, Viewport::WINDOW, 1.0) }
    }

    /// Returns the colour at a `point`, given in the level's pixels.
    fn at(&self, point: Vec2) -> Color {
        self.image.get((self.transform.point(point) * 2.0).as_uvec2())
    }

    /// Returns the colour near the middle of a cell of the level.
    fn cell(&self, column: i32, row: i32) -> Color {
        self.at(vec2(column as f32, row as f32) * 16.0 + vec2(8.0, 9.5))
    }

    /// Returns the colour of the player's body, below the eyes.
    fn guy(&self, state: &GameState) -> Color {
        self.at(state.guy().body().rect().part(0.5, 0.7, 0.0, 0.0).min)
    }
}

#[test]
fn a_map_is_shown_with_its_art_unless_that_is_turned_off() {
    let folder = folder_with_tiles();
    let text = map("", &[ground(), start_and("")]);
    let with = GameState::new(folder.load("map.tmx", &text).unwrap());
    assert_eq!([Screenshot::of(&with).cell(5, 3), Screenshot::of(&with).cell(5, 1)], [GREEN, GREY]);
    let (picture, size, scale) = overview(&with);
    assert_eq!(Image::from_picture(&picture, size, scale).get(size - 1), GREEN);

    folder.write("map.legend.toml", "art = false");
    let without = GameState::new(folder.load("map.tmx", &text).unwrap());
    assert!(!Screenshot::of(&without).image.pixels.contains(&GREEN));
    assert_eq!(with.level().digest(), without.level().digest());
    let in_blocks =
        |state| view(state, &ViewState::new(state), Viewport { medium: Medium::Blocks, ..Viewport::WINDOW }, 1.0);
    assert_eq!(in_blocks(&with), in_blocks(&without));
}

#[test]
fn tiles_show_no_seam_and_no_pixels_of_their_neighbours_in_the_sheet_at_any_zoom() {
    let folder = folder_with_tiles();
    let name = LevelName::new(folder.write("map.tmx", map("", &[layer("", "2 2 2 2")])));
    let art = name.art(&kinds::built_in(), &mut Files::default()).unwrap();
    let mut image = Image::default();
    let mut patches = PatchCache::default();
    for step in 0..60 {
        let zoom = 0.2 + step as f32 * 0.173;
        let mut picture = Picture::new(Color::BLACK);
        draw_art(
            &mut picture,
            &art,
            ViewTransform { scale: Vec2::splat(zoom), offset: Vec2::splat(-0.37), viewport: Viewport::WINDOW },
        );
        image.repaint(&picture, uvec2(200, 15), 1.3, &mut patches);
        assert!(image.pixels.iter().all(|&pixel| pixel == GREEN), "at a zoom of {zoom}");
    }
}

/// Saves the map `text` as the file `name`, and paints all its art on an image of `size`, at `scale` pixels to a cell.
fn paint_all_art(folder: &Folder, name: &str, text: &str, size: UVec2, scale: f32) -> Image {
    let art = LevelName::new(folder.write(name, text)).art(&kinds::built_in(), &mut Files::default()).unwrap();
    let mut picture = Picture::default();
    draw_art(&mut picture, &art, ViewTransform { scale: Vec2::ONE, offset: Vec2::ZERO, viewport: Viewport::WINDOW });
    Image::from_picture(&picture, size, scale / 16.0)
}

#[test]
fn reduced_art_is_smoothed_and_enlarged_art_keeps_its_hard_pixels() {
    let folder = Folder::new();
    folder.write("check.png", image(uvec2(128, 128), |at| [Color::BLACK, Color::WHITE][(at.x + at.y) as usize % 2]));
    let text = super::tmx([128, 128], &super::image_layer("", "check.png"));
    let is_grey = |pixel: &Color| pixel.0[0].abs_diff(128) < 24;
    for side in [32, 40, 48] {
        assert!(
            paint_all_art(&folder, "map.tmx", &text, UVec2::splat(side), side as f32).pixels.iter().all(is_grey),
            "{side}"
        );
    }
    let enlarged = paint_all_art(&folder, "map.tmx", &text, UVec2::splat(300), 300.0);
    assert!(enlarged.pixels.iter().all(|pixel| [Color::BLACK, Color::WHITE].contains(pixel)));
}

#[test]
fn flipped_rotated_and_repeated_art_looks_the_same_in_play_as_in_render_art() {
    let home = super::home_with_image();
    let folder = Folder::new();
    folder.write("quarters.png", png("RG BW"));
    let gids = (0..8).map(|flips: u32| (1 | flips << 29).to_string()).collect::<Vec<_>>().join(",");
    let text = format!(
        r#"<map width="8" height="3" tilewidth="2" tileheight="2" backgroundcolor="000000">
        <tileset firstgid="1" tilewidth="2" tileheight="2"><image source="quarters.png"/></tileset>{}
        <layer width="8" height="1"><data encoding="csv">{gids}</data></layer>
        <objectgroup><object gid="1" x="4" y="2" width="2" height="4" rotation="90"/></objectgroup></map>"#,
        super::image_layer(r#"repeatx="1" offsetx="1" offsety="4""#, "quarters.png"),
    );
    assert_eq!(
        letters(&paint_all_art(&folder, "map.tmx", &text, uvec2(16, 6), 2.0)),
        super::rendered_letters(&home, "map.tmx", &text)
    );
}

#[test]
fn a_coins_tile_disappears_when_the_coin_is_collected() {
    let coins =
        [layer(r#"name="Coins""#, ". . ...4.4. ."), object_layer("Coins", r#"<object gid="4" x="30" y="30"/>"#)];
    for coins in coins {
        let first = start(&[ground(), coins, start_and("")]);
        let taken = (0..).map(|ticks| after(&first, ticks, Buttons::RIGHT)).find(|state| state.coins() == 1).unwrap();
        let corner = vec2(3.9, 2.1) * 16.0;
        assert_eq!([Screenshot::of(&taken).at(corner), Screenshot::of(&first).at(corner)], [GREY, YELLOW]);
    }
}

#[test]
fn a_platforms_tile_moves_with_it() {
    let way = crate::maps::properties(&["to=4,0", "period=2", "phase=0.1"]);
    let platform = format!(r#"<object type="platform" gid="3" x="50" y="10" width="20" height="10">{way}</object>"#);
    let first = start(&[ground(), start_and(&platform)]);
    for state in [after(&first, 45, Buttons::NONE), first] {
        let body = state.of_kind("platform").next().unwrap().body().rect();
        let shot = Screenshot::of(&state);
        let across = [body.min.x - 1.0, body.min.x + 1.0, body.max.x - 1.0, body.max.x + 1.0];
        assert_eq!(across.map(|x| shot.at(vec2(x, 2.0))), [GREY, BLUE, BLUE, GREY]);
    }
}

#[test]
fn a_walkers_tile_is_mirrored_when_the_walker_turns_round() {
    let wall = layer(r#"name="Ground""#, ". . ....2. 2");
    let first = start(&[wall, start_and(r#"<object type="walker" gid="5" x="60" y="30"/>"#)]);
    let sides = |state: &GameState| {
        let middle = state.of_kind("walker").next().unwrap().body().rect().centre();
        let shot = Screenshot::of(state);
        [-4.0, 4.0].map(|aside| shot.at(middle + vec2(aside, 0.0)))
    };
    assert_eq!([sides(&first), sides(&after(&first, 60, Buttons::NONE))], [[RED, BLUE], [BLUE, RED]]);
}

#[test]
fn the_starts_tile_is_not_drawn_and_entities_without_tiles_get_an_outline() {
    let things = r#"<object name="Player" gid="1" x="10" y="30"/>"#.to_owned() + &mark(r#"type="coin""#, [9, 1]);
    let state = start(&[ground(), object_layer("Things", &things)]);
    let shot = Screenshot::of(&state);
    let body = state.guy().body().rect();
    assert!(!shot.image.pixels.contains(&RED));
    assert_eq!([shot.guy(&state), shot.at(vec2(body.max.x + 0.5, body.centre().y))], [Color::WHITE, OWN_GROUND]);
    assert_eq!([3.0, 4.5].map(|aside| shot.at(vec2(152.0 + aside, 24.0))), [Palette::ALL[0].gold, OWN_GROUND]);
}

#[test]
fn a_layer_is_in_front_of_the_player_only_if_it_is_neither_ground_nor_backdrop() {
    let bush = |name: &str| layer(&format!(r#"name="{name}""#), ". . 111. .");
    let cases = [
        (vec![ground(), start_and(""), bush("Plants")], true),
        (vec![ground(), bush("Foreground"), start_and("")], true),
        (vec![ground(), bush("Plants"), start_and("")], false),
        (vec![ground(), start_and(""), bush("Background")], false),
        (vec![start_and(""), bush("Plants"), ground()], false),
        (vec![ground(), start_and(""), layer(r#"name="Foreground""#, "1 1 1 .")], false),
        (vec![plain_floor(), start_and(""), layer(r#"name="Foreground""#, ". . 111. 2")], false),
    ];
    for (index, (layers, is_in_front)) in cases.into_iter().enumerate() {
        let state = start(&layers);
        // The white player shows faintly through a red layer in front.
        let expected = if is_in_front { Color::hex(0xff6666) } else { Color::WHITE };
        assert_eq!(Screenshot::of(&state).guy(&state), expected, "case {index}");
    }
}

#[test]
fn terrain_is_drawn_in_boxhops_own_style_only_where_no_art_shows_it() {
    let at_the_floor = |art: String| Screenshot::of(&start(&[art, plain_floor(), start_and("")])).at(vec2(81.0, 63.0));
    assert_eq!(at_the_floor(layer(r#"name="Tiles""#, ". . . 2")), GREEN);
    assert_eq!(at_the_floor(layer(r#"name="Tiles""#, "3 3 3 2")), GREEN);
    for art in ["3 3 3 3", "3 . . .", ". . . 22.2."].map(|rows| layer(r#"name="Tiles""#, rows)) {
        assert_eq!(at_the_floor(art), OWN_GROUND);
    }
    assert_eq!(at_the_floor(layer(r#"name="Far" parallaxx="0.5""#, ". . . 2")), OWN_GROUND);
}

#[test]
fn a_collision_box_that_sticks_out_a_little_past_its_tiles_is_not_drawn() {
    let boxes = object_layer("Collision", r#"<object x="0" y="28" width="52" height="12"/>"#);
    let shot = Screenshot::of(&start(&[layer(r#"name="Tiles""#, ". . . 22222."), boxes, start_and("")]));
    assert_eq!([shot.at(vec2(60.0, 46.5)), shot.at(vec2(81.5, 56.0)), shot.at(vec2(81.5, 46.5))], [GREY; 3]);
}

#[test]
fn spikes_are_drawn_in_boxhops_own_style_under_a_tile_that_lies_on_them_only_once() {
    let hazards = object_layer("Spikes", &[5, 7, 9].map(|column| mark("", [column, 2])).concat());
    let shot =
        Screenshot::of(&start(&[ground(), layer(r#"name="Bits""#, ". . .....1.1.3. ."), hazards, start_and("")]));
    let at_a_tooth = |column: f32| shot.at(vec2(column * 16.0 + 4.0, 46.0));
    assert_eq!([5.0, 7.0, 9.0].map(at_a_tooth), [RED, RED, Palette::ALL[0].danger]);
}

#[test]
fn a_missing_image_gives_a_note_and_is_watched_until_it_appears() {
    let folder = folder_with_tiles();
    let mut files = Files::default();
    let text = map("", &[layer(r#"name="Tiles""#, ". . . 3"), layer(r#"name="Ground""#, ". . . 6"), start_and("")]);
    let name = LevelName::new(folder.write("map.tmx", text));
    let level = name.load(&kinds::built_in(), &mut files).unwrap();
    assert_art_noted(&level, &["lost.png", "no such file"]);
    assert!(["lost.png", "tiles.png"].iter().all(|image| files.paths.iter().any(|path| path.ends_with(image))));
    let floor = |level: Arc<Level>| Screenshot::of(&GameState::new(level)).at(vec2(81.0, 63.0));
    assert_eq!(floor(level), OWN_GROUND);
    folder.write("lost.png", image(uvec2(10, 10), |_| YELLOW));
    assert_eq!(floor(crate::common::folder::load(&name).unwrap()), YELLOW);
}

#[test]
fn render_names_a_missing_image() {
    let home = super::home_with_image();
    home.write("map.tmx", map("", &[ground(), start_and("")]));
    assert!(home.run("render map.tmx -o out.png").ok().err.contains("tiles.png is left out: no such file"));
}

#[test]
fn a_backdrop_that_repeats_gives_the_sky_its_colour() {
    let backdrop = super::image_layer(r#"repeatx="1" offsety="10""#, "tiles.png");
    let text = map("", &[backdrop, ground(), start_and("")]).replace("backgroundcolor", "other");
    let shot = Screenshot::of(&GameState::new(folder_with_tiles().load("map.tmx", text).unwrap()));
    assert_eq!([shot.cell(7, 0), shot.cell(7, 1)], [RED, BLUE]);
}

#[test]
fn a_fault_in_a_maps_art_leaves_the_art_out_with_a_note_and_the_level_still_loads() {
    let state = start(&[layer(r#"name="Ground" tintcolor="pink""#, ". . . 2"), start_and("")]);
    assert_art_noted(state.level(), &["art is left out", "tintcolor"]);
    assert!(state.level().spec().look.art.is_empty());
}

#[test]
fn an_animated_tile_follows_the_games_ticks() {
    let frames = r#"<frame tileid="0" duration="100"/><frame tileid="2" duration="200"/>"#;
    let text = map(&format!(r#"<tile id="1"><animation>{frames}</animation></tile>"#), &[ground(), start_and("")]);
    let first = GameState::new(folder_with_tiles().load("map.tmx", text).unwrap());
    let shown = [0, 5, 7, 17, 19].map(|ticks| Screenshot::of(&after(&first, ticks, Buttons::NONE)).cell(5, 3));
    assert_eq!(shown, [RED, RED, BLUE, BLUE, RED]);
}

#[test]
fn a_layer_with_parallax_follows_the_camera_by_a_fraction_of_its_movement() {
    let far = layer(r#"name="Far" parallaxx="0.75""#, &format!("{}1. . . .", ".".repeat(15)));
    let first = start(&[far, ground(), start_and("")]);
    for state in [after(&first, 150, Buttons::RIGHT), first] {
        let shot = Screenshot::of(&state);
        let left = 240.0 + 0.25 * shot.transform.visible_rect().centre().x;
        assert_eq!([-1.0, 1.0, 15.0, 17.0].map(|x| shot.at(vec2(left + x, 8.0))), [GREY, RED, RED, GREY]);
    }
}

#[test]
fn an_infinite_maps_art_lines_up_with_its_terrain_after_sky_is_added() {
    let chunk = |name, cells| {
        let chunk = format!(r#"<chunk x="-8" y="-4" width="4" height="2">{cells}</chunk>"#);
        format!(r#"<layer name="{name}"><data encoding="csv">{chunk}</data></layer>"#)
    };
    let player = object_layer("Things", r#"<object name="Player" x="-95" y="-30"/>"#);
    let text = map("", &[chunk("Ground", "0,0,0,0,2,2,2,1"), chunk("Coins", "0,0,4,0,0,0,0,0"), player]);
    let state =
        GameState::new(folder_with_tiles().load("map.tmx", text.replace("<map", r#"<map infinite="1""#)).unwrap());
    let last = state.level().terrain().size() - 1;
    let shot = Screenshot::of(&state);
    assert!(last.x == 5 && last.y > 1, "{last}");
    assert_eq!([shot.cell(5, last.y), shot.cell(2, last.y), shot.cell(1, last.y)], [RED, GREEN, GREY]);
    assert_eq!(shot.cell(4, last.y - 1), YELLOW);
}

#[test]
fn art_is_shown_at_the_far_end_of_the_longest_level() {
    let objects = r#"<object gid="3" x="999900" y="30"/><object type="coin" gid="4" x="999920" y="30"/>
        <object name="Player" x="999950" y="30"/><object name="Ground" x="0" y="30" width="1e6" height="10"/>"#;
    let text = map("", &[object_layer("Things", objects)]).replace(r#"width="60""#, r#"width="100000""#);
    let state = GameState::new(folder_with_tiles().load("map.tmx", text).unwrap());
    let image =
        Image::from_picture(&view(&state, &ViewState::new(&state), Viewport::WINDOW, 1.0), uvec2(1920, 1080), 3.0);
    let count = |color| image.pixels.iter().filter(|&&pixel| pixel == color).count();
    assert_eq!([count(BLUE), count(YELLOW)], [72 * 72; 2]);
}

/// Returns an LDtk project whose one room has 8 x 4 cells of 2 pixels, with `layer` in front of a floor that has no
/// art.
///
/// `definition` is used as both the project's one layer definition and its one entity definition.
fn project(layer: Value, definition: Value) -> String {
    let cells = [vec![0; 24], vec![1; 8]].concat();
    let walls = json!({"__identifier": "Walls", "__type": "IntGrid", "__gridSize": 2, "__cWid": 8, "__cHei": 4, "intGridCsv": cells});
    let room = json!({"identifier": "Cave", "pxWid": 16, "pxHei": 8, "__bgColor": "#808080", "layerInstances": [layer, walls]});
    let tilesets = json!([{"uid": 1, "relPath": "sheet.png", "tileGridSize": 4}]);
    json!({"defs": {"tilesets": tilesets, "layers": [definition], "entities": [definition]}, "levels": [room]})
        .to_string()
}

/// Returns an LDtk project with one entity of 6 x 2 pixels, whose tile of 3 x 3 is drawn in the render `mode`.
fn entity_project(mode: &str) -> String {
    let tile = json!({"tilesetUid": 1, "x": 0, "y": 0, "w": 3, "h": 3});
    let entity = json!({"__identifier": "Statue", "defUid": 7, "px": [0, 2], "__pivot": [0, 1], "width": 6, "height": 2, "__tile": tile});
    let layer = json!({"__identifier": "Things", "__type": "Entities", "__gridSize": 2, "entityInstances": [entity]});
    project(layer, json!({"uid": 7, "tileRenderMode": mode, "nineSliceBorders": [1, 1, 1, 1]}))
}

#[test]
fn an_entitys_tile_fills_its_box_by_its_render_mode() {
    let folder = Folder::new();
    folder.write("sheet.png", png("RGB WWW YKR"));
    let modes = [
        ("FullSizeCropped", "WWW--- YKR---"),
        ("FullSizeUncropped", "WWW--- YKR---"),
        ("Repeat", "RGBRGB WWWWWW"),
        ("NineSlice", "RGGGGB YKKKKR"),
        ("Cover", "YYKKRR YYKKRR"),
    ];
    let shown = |mode, size, cell| {
        letters(&paint_all_art(&folder, "map.ldtk", &entity_project(mode), size, cell))
            .replace("[128, 128, 128, 255]", "-")
    };
    for (mode, expected) in modes {
        assert_eq!(shown(mode, uvec2(6, 2), 2.0), expected, "{mode}");
    }
    assert_eq!(shown("Stretch", uvec2(9, 3), 3.0), "RRRGGGBBB WWWWWWWWW YYYKKKRRR");
    assert_eq!(shown("FitInside", uvec2(4, 3), 3.0), "RGB- WWW- YKR-");
}

#[test]
fn an_ldtk_layer_with_a_coarser_grid_lines_up_with_the_level_and_has_parallax() {
    let folder = Folder::new();
    folder.write("sheet.png", image(uvec2(4, 4), |_| RED));
    let tiles = json!([{"px": [4, 0], "src": [0, 0], "t": 0}]);
    let layer = json!({"__identifier": "Far", "__type": "AutoLayer", "__gridSize": 4, "__tilesetDefUid": 1, "layerDefUid": 7, "autoLayerTiles": tiles});
    let shot = |definition| {
        Screenshot::of(&GameState::new(folder.load("map.ldtk", project(layer.clone(), definition)).unwrap()))
    };
    let still = shot(json!({"uid": 7}));
    assert_eq!([1, 2, 3, 4].map(|column| still.cell(column, 1)), [GREY, RED, RED, GREY]);
    assert_eq!(still.at(vec2(81.0, 63.0)), OWN_GROUND);
    // The camera is at the middle of the room, and the layer is scaled to half its size about that point.
    let far = shot(json!({"uid": 7, "parallaxFactorX": 0.5, "parallaxFactorY": 0.5, "parallaxScaling": true}));
    assert_eq!([47.0, 49.0, 63.0, 65.0].map(|x| far.at(vec2(x, 24.0))), [GREY, RED, RED, GREY]);
}

/// Returns a map with an animated tile, rotated tile objects, and a repeating image layer with parallax.
fn map_with_varied_art() -> String {
    let turned = r#"<object type="coin" gid="5" x="50" y="20" width="12" height="9" rotation="30"/>"#;
    let sky = super::image_layer(r#"repeatx="1" repeaty="1" parallaxx="0.5" parallaxy="2" offsetx="3""#, "tiles.png");
    let frames = r#"<tile id="4"><animation><frame tileid="0" duration="9"/><frame tileid="4" duration="9"/></animation></tile>"#;
    map(frames, &[sky, plain_floor(), start_and(turned), object_layer("Bits", &turned.replace("coin", "bit"))])
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn damaged_art_is_shown_or_left_out_without_a_panic(tiled in damaged(map_with_varied_art()), ldtk in damaged(entity_project("NineSlice"))) {
        let folder = folder_with_tiles();
        folder.write("sheet.png", png("RGB WWW YKR"));
        for level in [folder.load("map.tmx", tiled), folder.load("map.ldtk", ldtk)].into_iter().flatten() {
            let state = after(&GameState::new(level), 3, Buttons::RIGHT);
            let image = Image::from_picture(&view(&state, &ViewState::new(&state), Viewport::WINDOW, 0.5), uvec2(160, 90), 0.25);
            prop_assert!(image.pixels.iter().all(|pixel| pixel.is_opaque()));
        }
    }
}
