//! Maps that are played with their art. A cell is 10 pixels in the editor, and each tile is of one colour but the last.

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
use crate::common::folder::{Folder, damaged, seeded};
use crate::maps::{mark, object_layer};

const RED: Color = Color::hex(0xff0000);
const GREEN: Color = Color::hex(0x00ff00);
const BLUE: Color = Color::hex(0x0000ff);
const YELLOW: Color = Color::hex(0xffff00);
/// The background.
const GREY: Color = Color::hex(0x808080);
const OWN_GROUND: Color = Palette::ALL[0].ground;

fn image(size: UVec2, color: impl Fn(UVec2) -> Color) -> Vec<u8> {
    let pixels = (0..size.element_product()).map(|index| color(uvec2(index % size.x, index / size.x))).collect();
    encode_png(&Image { size, pixels }).unwrap()
}

/// Tiles 1 to 4 are red, green, blue and yellow. Tile 5 is red on the left and blue on the right.
fn folder() -> Folder {
    let folder = Folder::new();
    let color = |at: UVec2| [RED, GREEN, BLUE, YELLOW, if at.x < 45 { RED } else { BLUE }][at.x as usize / 10];
    folder.write("tiles.png", image(uvec2(50, 10), color));
    folder
}

/// Of 60 x 4 cells. Tile 6 is in an image that is missing.
fn map(tiles: &str, layers: &[String]) -> String {
    let tileset = |first, file, tiles| {
        format!(
            r#"<tileset firstgid="{first}" tilewidth="10" tileheight="10"><image source="{file}"/>{tiles}</tileset>"#
        )
    };
    let body = tileset(1, "tiles.png", tiles) + &tileset(6, "lost.png", "") + &layers.concat();
    format!(r##"<map width="60" height="4" tilewidth="10" tileheight="10" backgroundcolor="#808080">{body}</map>"##)
}

/// Rows are parted by spaces, and the last cell of each goes on to the right edge.
fn layer(attributes: &str, rows: &str) -> String {
    let cells = rows.split(' ').flat_map(|row| row.chars().chain(row.chars().last().into_iter().cycle()).take(60));
    let cells = Vec::from_iter(cells.map(|cell| cell.to_string().replace('.', "0"))).join(",");
    format!(r#"<layer {attributes} width="60" height="4"><data encoding="csv">{cells}</data></layer>"#)
}

fn ground() -> String {
    layer(r#"name="Ground""#, ". . . 2")
}

/// With the start at [1, 2].
fn actors(objects: &str) -> String {
    object_layer("Things", &(mark(r#"name="Player""#, [1, 2]) + objects))
}

fn plain_floor() -> String {
    object_layer("Collision", r#"<object x="0" y="30" width="600" height="10"/>"#)
}

fn start(layers: &[String]) -> GameState {
    GameState::new(folder().load("map.tmx", map("", layers)).unwrap())
}

fn after(state: &GameState, ticks: usize, buttons: Buttons) -> GameState {
    (0..ticks).fold(state.clone(), |state, _| step_with(&state, buttons))
}

#[track_caller]
fn assert_art_noted(level: &Level, parts: &[&str]) {
    let notes = level.spec().look.art.notes();
    assert!(notes.iter().any(|note| parts.iter().all(|part| note.as_str().contains(part))), "{notes:?}");
}

/// What the player sees.
struct Shot(Image, ViewTransform);

impl Shot {
    fn of(state: &GameState) -> Self {
        let stage = ViewState::new(state);
        let image = Image::from_picture(&view(state, &stage, Viewport::WINDOW, 1.0), uvec2(1280, 720), 2.0);
        Self(image, stage.transform(state, Viewport::WINDOW, 1.0))
    }

    /// At a point in the level's pixels.
    fn at(&self, point: Vec2) -> Color {
        self.0.get((self.1.point(point) * 2.0).as_uvec2())
    }

    /// In the middle of a cell.
    fn cell(&self, column: i32, row: i32) -> Color {
        self.at(vec2(column as f32, row as f32) * 16.0 + vec2(8.0, 9.5))
    }

    /// Between his eyes and his soles.
    fn guy(&self, state: &GameState) -> Color {
        self.at(state.guy().body().rect().part(0.5, 0.7, 0.0, 0.0).min)
    }
}

#[test]
fn a_map_is_shown_with_its_art_unless_that_is_turned_off() {
    let (folder, text) = (folder(), map("", &[ground(), actors("")]));
    let with = GameState::new(folder.load("map.tmx", &text).unwrap());
    assert_eq!([Shot::of(&with).cell(5, 3), Shot::of(&with).cell(5, 1)], [GREEN, GREY]);
    let (picture, size, scale) = overview(&with);
    assert_eq!(Image::from_picture(&picture, size, scale).get(size - 1), GREEN);

    folder.write("map.legend.toml", "art = false");
    let without = GameState::new(folder.load("map.tmx", &text).unwrap());
    assert!(!Shot::of(&without).0.pixels.contains(&GREEN));
    assert_eq!(with.level().digest(), without.level().digest());
    let in_blocks =
        |state| view(state, &ViewState::new(state), Viewport { medium: Medium::Blocks, ..Viewport::WINDOW }, 1.0);
    assert_eq!(in_blocks(&with), in_blocks(&without));
}

#[test]
fn no_zoom_shows_a_seam_or_a_neighbour_in_the_sheet() {
    let folder = folder();
    let name = LevelName::new(folder.write("map.tmx", map("", &[layer("", "2 2 2 2")])));
    let art = name.art(&kinds::built_in(), &mut Files::default()).unwrap();
    let (mut image, mut patches) = (Image::default(), PatchCache::default());
    for step in 0..60 {
        let (zoom, mut picture) = (0.2 + step as f32 * 0.173, Picture::new(Color::BLACK));
        draw_art(
            &mut picture,
            &art,
            ViewTransform { scale: Vec2::splat(zoom), offset: Vec2::splat(-0.37), viewport: Viewport::WINDOW },
        );
        image.repaint(&picture, uvec2(200, 15), 1.3, &mut patches);
        assert!(image.pixels.iter().all(|&pixel| pixel == GREEN), "at a zoom of {zoom}");
    }
}

/// All of a map's art, at `scale` pixels to a cell.
fn whole(folder: &Folder, name: &str, text: &str, size: UVec2, scale: f32) -> Image {
    let art = LevelName::new(folder.write(name, text)).art(&kinds::built_in(), &mut Files::default()).unwrap();
    let mut picture = Picture::default();
    draw_art(&mut picture, &art, ViewTransform { scale: Vec2::ONE, offset: Vec2::ZERO, viewport: Viewport::WINDOW });
    Image::from_picture(&picture, size, scale / 16.0)
}

#[test]
fn fine_art_is_averaged_and_coarse_art_keeps_its_pixels() {
    let folder = Folder::new();
    folder.write("check.png", image(uvec2(128, 128), |at| [Color::BLACK, Color::WHITE][(at.x + at.y) as usize % 2]));
    let text = super::tmx([128, 128], &super::image_layer("", "check.png"));
    let is_grey = |pixel: &Color| pixel.0[0].abs_diff(128) < 24;
    for side in [32, 40, 48] {
        assert!(whole(&folder, "map.tmx", &text, UVec2::splat(side), side as f32).pixels.iter().all(is_grey), "{side}");
    }
    let enlarged = whole(&folder, "map.tmx", &text, UVec2::splat(300), 300.0);
    assert!(enlarged.pixels.iter().all(|pixel| [Color::BLACK, Color::WHITE].contains(pixel)));
}

#[test]
fn flips_turns_and_repeats_are_shown_as_they_are_exported() {
    let (home, folder) = (super::studio(), Folder::new());
    folder.write("quarters.png", png("RG BW"));
    let gids = Vec::from_iter((0..8).map(|flips: u32| (1 | flips << 29).to_string())).join(",");
    let text = format!(
        r#"<map width="8" height="3" tilewidth="2" tileheight="2" backgroundcolor="000000">
        <tileset firstgid="1" tilewidth="2" tileheight="2"><image source="quarters.png"/></tileset>{}
        <layer width="8" height="1"><data encoding="csv">{gids}</data></layer>
        <objectgroup><object gid="1" x="4" y="2" width="2" height="4" rotation="90"/></objectgroup></map>"#,
        super::image_layer(r#"repeatx="1" offsetx="1" offsety="4""#, "quarters.png"),
    );
    assert_eq!(letters(&whole(&folder, "map.tmx", &text, uvec2(16, 6), 2.0)), super::drawn(&home, "map.tmx", &text));
}

#[test]
fn a_coins_tile_goes_when_it_is_taken() {
    let coins =
        [layer(r#"name="Coins""#, ". . ...4.4. ."), object_layer("Coins", r#"<object gid="4" x="30" y="30"/>"#)];
    for coins in coins {
        let first = start(&[ground(), coins, actors("")]);
        let taken = (0..).map(|ticks| after(&first, ticks, Buttons::RIGHT)).find(|state| state.coins() == 1).unwrap();
        let corner = vec2(3.9, 2.1) * 16.0;
        assert_eq!([Shot::of(&taken).at(corner), Shot::of(&first).at(corner)], [GREY, YELLOW]);
    }
}

#[test]
fn a_platforms_tile_moves_with_it() {
    let way = crate::maps::properties(&["to=4,0", "period=2", "phase=0.1"]);
    let platform = format!(r#"<object type="platform" gid="3" x="50" y="10" width="20" height="10">{way}</object>"#);
    let first = start(&[ground(), actors(&platform)]);
    for state in [after(&first, 45, Buttons::NONE), first] {
        let (body, shot) = (state.of_kind("platform").next().unwrap().body().rect(), Shot::of(&state));
        let across = [body.min.x - 1.0, body.min.x + 1.0, body.max.x - 1.0, body.max.x + 1.0];
        assert_eq!(across.map(|x| shot.at(vec2(x, 2.0))), [GREY, BLUE, BLUE, GREY]);
    }
}

#[test]
fn a_walkers_tile_turns_round_with_it() {
    let wall = layer(r#"name="Ground""#, ". . ....2. 2");
    let first = start(&[wall, actors(r#"<object type="walker" gid="5" x="60" y="30"/>"#)]);
    let sides = |state: &GameState| {
        let (middle, shot) = (state.of_kind("walker").next().unwrap().body().rect().centre(), Shot::of(state));
        [-4.0, 4.0].map(|aside| shot.at(middle + vec2(aside, 0.0)))
    };
    assert_eq!([sides(&first), sides(&after(&first, 60, Buttons::NONE))], [[RED, BLUE], [BLUE, RED]]);
}

#[test]
fn the_start_leaves_no_statue_and_what_has_no_tile_has_a_rim() {
    let things = r#"<object name="Player" gid="1" x="10" y="30"/>"#.to_owned() + &mark(r#"type="coin""#, [9, 1]);
    let state = start(&[ground(), object_layer("Things", &things)]);
    let (shot, body) = (Shot::of(&state), state.guy().body().rect());
    assert!(!shot.0.pixels.contains(&RED));
    assert_eq!([shot.guy(&state), shot.at(vec2(body.max.x + 0.5, body.centre().y))], [Color::WHITE, OWN_GROUND]);
    assert_eq!([3.0, 4.5].map(|aside| shot.at(vec2(152.0 + aside, 24.0))), [Palette::ALL[0].gold, OWN_GROUND]);
}

#[test]
fn only_a_layer_that_is_neither_ground_nor_everywhere_goes_in_front() {
    let bush = |name: &str| layer(&format!(r#"name="{name}""#), ". . 111. .");
    let cases = [
        (vec![ground(), actors(""), bush("Plants")], true),
        (vec![ground(), bush("Foreground"), actors("")], true),
        (vec![ground(), bush("Plants"), actors("")], false),
        (vec![ground(), actors(""), bush("Background")], false),
        (vec![actors(""), bush("Plants"), ground()], false),
        (vec![ground(), actors(""), layer(r#"name="Foreground""#, "1 1 1 .")], false),
        (vec![plain_floor(), actors(""), layer(r#"name="Foreground""#, ". . 111. 2")], false),
    ];
    for (index, (layers, is_in_front)) in cases.into_iter().enumerate() {
        let state = start(&layers);
        // He is still seen through it.
        let expected = if is_in_front { Color::hex(0xff6666) } else { Color::WHITE };
        assert_eq!(Shot::of(&state).guy(&state), expected, "case {index}");
    }
}

#[test]
fn terrain_is_drawn_in_boxhops_look_only_where_no_art_shows_it() {
    let at_the_floor = |art: String| Shot::of(&start(&[art, plain_floor(), actors("")])).at(vec2(81.0, 63.0));
    assert_eq!(at_the_floor(layer(r#"name="Tiles""#, ". . . 2")), GREEN);
    assert_eq!(at_the_floor(layer(r#"name="Tiles""#, "3 3 3 2")), GREEN);
    for art in ["3 3 3 3", "3 . . .", ". . . 22.2."].map(|rows| layer(r#"name="Tiles""#, rows)) {
        assert_eq!(at_the_floor(art), OWN_GROUND);
    }
    assert_eq!(at_the_floor(layer(r#"name="Far" parallaxx="0.5""#, ". . . 2")), OWN_GROUND);
}

#[test]
fn a_box_that_overhangs_its_tiles_isnt_painted() {
    let boxes = object_layer("Collision", r#"<object x="0" y="28" width="52" height="12"/>"#);
    let shot = Shot::of(&start(&[layer(r#"name="Tiles""#, ". . . 22222."), boxes, actors("")]));
    assert_eq!([shot.at(vec2(60.0, 46.5)), shot.at(vec2(81.5, 56.0)), shot.at(vec2(81.5, 46.5))], [GREY; 3]);
}

#[test]
fn a_hazard_is_shown_by_its_own_sort_of_tile_and_not_by_chance() {
    let hazards = object_layer("Spikes", &[5, 7, 9].map(|column| mark("", [column, 2])).concat());
    let shot = Shot::of(&start(&[ground(), layer(r#"name="Bits""#, ". . .....1.1.3. ."), hazards, actors("")]));
    let at_a_tooth = |column: f32| shot.at(vec2(column * 16.0 + 4.0, 46.0));
    assert_eq!([5.0, 7.0, 9.0].map(at_a_tooth), [RED, RED, Palette::ALL[0].danger]);
}

#[test]
fn a_missing_image_is_a_note_and_is_watched_for() {
    let (folder, mut files) = (folder(), Files::default());
    let text = map("", &[layer(r#"name="Tiles""#, ". . . 3"), layer(r#"name="Ground""#, ". . . 6"), actors("")]);
    let name = LevelName::new(folder.write("map.tmx", text));
    let level = name.load(&kinds::built_in(), &mut files).unwrap();
    assert_art_noted(&level, &["lost.png", "no such file"]);
    assert!(["lost.png", "tiles.png"].iter().all(|image| files.paths.iter().any(|path| path.ends_with(image))));
    let floor = |level: Arc<Level>| Shot::of(&GameState::new(level)).at(vec2(81.0, 63.0));
    assert_eq!(floor(level), OWN_GROUND);
    folder.write("lost.png", image(uvec2(10, 10), |_| YELLOW));
    assert_eq!(floor(crate::common::folder::load(&name).unwrap()), YELLOW);
}

#[test]
fn render_names_a_missing_image() {
    let home = super::studio();
    home.write("map.tmx", map("", &[ground(), actors("")]));
    assert!(home.run("render map.tmx -o out.png").ok().err.contains("tiles.png is left out: no such file"));
}

#[test]
fn a_backdrop_that_repeats_gives_the_sky_its_colour() {
    let backdrop = super::image_layer(r#"repeatx="1" offsety="10""#, "tiles.png");
    let text = map("", &[backdrop, ground(), actors("")]).replace("backgroundcolor", "other");
    let shot = Shot::of(&GameState::new(folder().load("map.tmx", text).unwrap()));
    assert_eq!([shot.cell(7, 0), shot.cell(7, 1)], [RED, BLUE]);
}

#[test]
fn a_fault_in_the_art_is_only_a_note() {
    let state = start(&[layer(r#"name="Ground" tintcolor="pink""#, ". . . 2"), actors("")]);
    assert_art_noted(state.level(), &["art is left out", "tintcolor"]);
    assert!(state.level().spec().look.art.is_empty());
}

#[test]
fn animation_follows_the_runs_clock() {
    let frames = r#"<frame tileid="0" duration="100"/><frame tileid="2" duration="200"/>"#;
    let text = map(&format!(r#"<tile id="1"><animation>{frames}</animation></tile>"#), &[ground(), actors("")]);
    let first = GameState::new(folder().load("map.tmx", text).unwrap());
    let shown = [0, 5, 7, 17, 19].map(|ticks| Shot::of(&after(&first, ticks, Buttons::NONE)).cell(5, 3));
    assert_eq!(shown, [RED, RED, BLUE, BLUE, RED]);
}

#[test]
fn a_layer_with_parallax_goes_part_of_the_way_with_the_view() {
    let far = layer(r#"name="Far" parallaxx="0.75""#, &format!("{}1. . . .", ".".repeat(15)));
    let first = start(&[far, ground(), actors("")]);
    for state in [after(&first, 150, Buttons::RIGHT), first] {
        let shot = Shot::of(&state);
        let left = 240.0 + 0.25 * shot.1.visible_rect().centre().x;
        assert_eq!([-1.0, 1.0, 15.0, 17.0].map(|x| shot.at(vec2(left + x, 8.0))), [GREY, RED, RED, GREY]);
    }
}

#[test]
fn an_infinite_maps_art_lies_under_its_sky() {
    let chunk = |name, cells| {
        let chunk = format!(r#"<chunk x="-8" y="-4" width="4" height="2">{cells}</chunk>"#);
        format!(r#"<layer name="{name}"><data encoding="csv">{chunk}</data></layer>"#)
    };
    let player = object_layer("Things", r#"<object name="Player" x="-95" y="-30"/>"#);
    let text = map("", &[chunk("Ground", "0,0,0,0,2,2,2,1"), chunk("Coins", "0,0,4,0,0,0,0,0"), player]);
    let state = GameState::new(folder().load("map.tmx", text.replace("<map", r#"<map infinite="1""#)).unwrap());
    let (last, shot) = (state.level().terrain().size() - 1, Shot::of(&state));
    assert!(last.x == 5 && last.y > 1, "{last}");
    assert_eq!([shot.cell(5, last.y), shot.cell(2, last.y), shot.cell(1, last.y)], [RED, GREEN, GREY]);
    assert_eq!(shot.cell(4, last.y - 1), YELLOW);
}

#[test]
fn art_is_shown_at_the_far_end_of_the_longest_level() {
    let objects = r#"<object gid="3" x="999900" y="30"/><object type="coin" gid="4" x="999920" y="30"/>
        <object name="Player" x="999950" y="30"/><object name="Ground" x="0" y="30" width="1e6" height="10"/>"#;
    let text = map("", &[object_layer("Things", objects)]).replace(r#"width="60""#, r#"width="100000""#);
    let state = GameState::new(folder().load("map.tmx", text).unwrap());
    let image =
        Image::from_picture(&view(&state, &ViewState::new(&state), Viewport::WINDOW, 1.0), uvec2(1920, 1080), 3.0);
    let count = |color| image.pixels.iter().filter(|&&pixel| pixel == color).count();
    assert_eq!([count(BLUE), count(YELLOW)], [72 * 72; 2]);
}

/// A room of 8 x 4 cells of 2 pixels, whose bottom row is a bare IntGrid.
fn project(layer: Value, definition: Value) -> String {
    let cells = [vec![0; 24], vec![1; 8]].concat();
    let walls = json!({"__identifier": "Walls", "__type": "IntGrid", "__gridSize": 2, "__cWid": 8, "__cHei": 4, "intGridCsv": cells});
    let room = json!({"identifier": "Cave", "pxWid": 16, "pxHei": 8, "__bgColor": "#808080", "layerInstances": [layer, walls]});
    let tilesets = json!([{"uid": 1, "relPath": "sheet.png", "tileGridSize": 4}]);
    json!({"defs": {"tilesets": tilesets, "layers": [definition], "entities": [definition]}, "levels": [room]})
        .to_string()
}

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
        letters(&whole(&folder, "map.ldtk", &entity_project(mode), size, cell)).replace("[128, 128, 128, 255]", "-")
    };
    modes.into_iter().for_each(|(mode, expected)| assert_eq!(shown(mode, uvec2(6, 2), 2.0), expected, "{mode}"));
    assert_eq!(shown("Stretch", uvec2(9, 3), 3.0), "RRRGGGBBB WWWWWWWWW YYYKKKRRR");
    assert_eq!(shown("FitInside", uvec2(4, 3), 3.0), "RGB- WWW- YKR-");
}

#[test]
fn ldtk_tiles_of_another_grid_line_up_and_have_its_parallax() {
    let folder = Folder::new();
    folder.write("sheet.png", image(uvec2(4, 4), |_| RED));
    let tiles = json!([{"px": [4, 0], "src": [0, 0], "t": 0}]);
    let layer = json!({"__identifier": "Far", "__type": "AutoLayer", "__gridSize": 4, "__tilesetDefUid": 1, "layerDefUid": 7, "autoLayerTiles": tiles});
    let shot =
        |definition| Shot::of(&GameState::new(folder.load("map.ldtk", project(layer.clone(), definition)).unwrap()));
    let still = shot(json!({"uid": 7}));
    assert_eq!([1, 2, 3, 4].map(|column| still.cell(column, 1)), [GREY, RED, RED, GREY]);
    assert_eq!(still.at(vec2(81.0, 63.0)), OWN_GROUND);
    // The view is at the middle of the room, and the layer is half its size about that.
    let far = shot(json!({"uid": 7, "parallaxFactorX": 0.5, "parallaxFactorY": 0.5, "parallaxScaling": true}));
    assert_eq!([47.0, 49.0, 63.0, 65.0].map(|x| far.at(vec2(x, 24.0))), [GREY, RED, RED, GREY]);
}

fn busy_map() -> String {
    let turned = r#"<object type="coin" gid="5" x="50" y="20" width="12" height="9" rotation="30"/>"#;
    let sky = super::image_layer(r#"repeatx="1" repeaty="1" parallaxx="0.5" parallaxy="2" offsetx="3""#, "tiles.png");
    let frames = r#"<tile id="4"><animation><frame tileid="0" duration="9"/><frame tileid="4" duration="9"/></animation></tile>"#;
    map(frames, &[sky, plain_floor(), actors(turned), object_layer("Bits", &turned.replace("coin", "bit"))])
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn damaged_art_is_shown_or_left_out(tiled in damaged(busy_map()), ldtk in damaged(entity_project("NineSlice"))) {
        let folder = folder();
        folder.write("sheet.png", png("RGB WWW YKR"));
        for level in [folder.load("map.tmx", tiled), folder.load("map.ldtk", ldtk)].into_iter().flatten() {
            let state = after(&GameState::new(level), 3, Buttons::RIGHT);
            let image = Image::from_picture(&view(&state, &ViewState::new(&state), Viewport::WINDOW, 0.5), uvec2(160, 90), 0.25);
            prop_assert!(image.pixels.iter().all(|pixel| pixel.is_opaque()));
        }
    }
}
