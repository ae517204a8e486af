//! Draws what is behind a level: its own backdrop, or a sky and two ranges of hills that scroll more slowly than the
//! ground.

use glam::{UVec2, Vec2, vec2};

use super::{art, noise::noise};
use crate::engine::{Color, Medium, Picture, Rect, Sprite, Viewport};
use crate::rules::{Look, Palette};

/// The sky's gradient is drawn as this many bands of flat colour.
const SKY_BANDS: u32 = 24;
/// A sky counts as daylight if its red, green and blue add up to more than this.
const DAYLIGHT_THRESHOLD: u32 = 200;
/// Clouds and stars scroll at this fraction of the ground's speed.
const SKY_PARALLAX: f32 = 0.04;
/// Clouds and stars wrap around this far outside the screen, where they cannot be seen to jump.
const WRAP_MARGIN: f32 = 80.0;
/// The height of the hills is random at every this many columns, and slopes evenly in between.
const COLUMNS_PER_HILL: i32 = 5;

/// One range of hills, which is drawn as columns of random height.
struct HillRange {
    /// Selects this range's own random numbers.
    noise_stream: i32,
    /// The fraction of the ground's speed at which the hills scroll.
    parallax: f32,
    column_width: f32,
    /// The greatest height of a hill, as a fraction of the screen's height.
    max_height: f32,
    /// How far the hills' colour is blended toward that of the ground.
    darkness: f32,
}

const FAR_HILLS: HillRange =
    HillRange { noise_stream: 0, parallax: 0.15, column_width: 22.0, max_height: 0.66, darkness: 0.24 };
const NEAR_HILLS: HillRange =
    HillRange { noise_stream: 1, parallax: 0.35, column_width: 34.0, max_height: 0.46, darkness: 0.48 };

/// Draws the background of a level: its backdrop image or its map's background colour if it has one, and otherwise a
/// sky with hills. `scroll` is how far the view is to the right of and above the level's bottom left corner, in picture
/// units.
pub fn draw(look: &Look, viewport: Viewport, scroll: Vec2) -> Picture {
    let palette = &look.palette;
    let screen = viewport.size;
    let mut picture = Picture::new(palette.sky);
    if let Some(image) = &look.backdrop {
        let scale_to_cover_screen = (screen / image.size.as_vec2()).max_element();
        let area = Rect::around(screen / 2.0, image.size.as_vec2() * scale_to_cover_screen);
        picture.add_sprite(Sprite {
            image: image.clone(),
            corner: UVec2::ZERO,
            size: image.size,
            area,
            mirrored: false,
        });
    } else if let Some(color) = map_background(look, viewport.medium) {
        picture.background = color;
    } else if !palette.is_plain() && viewport.medium == Medium::Pixels {
        draw_sky_gradient(&mut picture, palette, screen);
        draw_clouds_or_stars(&mut picture, palette, screen, scroll);
        draw_sun(&mut picture, palette, screen);
        draw_hills(&mut picture, palette, screen, scroll, &FAR_HILLS);
        draw_hills(&mut picture, palette, screen, scroll, &NEAR_HILLS);
    } else if !palette.is_plain() && viewport.medium == Medium::Blocks {
        // A terminal's scenery does not scroll, so it never has to be sent again. Its sky is lighter, so that the
        // ground stands out even in 256 colours.
        let sky = palette.sky.mix(palette.horizon, 0.35);
        picture.background = sky;
        draw_hills(&mut picture, &Palette { sky, horizon: sky, ..*palette }, screen, Vec2::ZERO, &FAR_HILLS);
    }
    picture
}

/// Returns the background colour of the first room of a level's map, blended over the palette's sky to make it opaque.
/// Returns `None` if the map's art is not shown or has no background colour.
fn map_background(look: &Look, medium: Medium) -> Option<Color> {
    let color = look.art.rooms.first()?.background;
    let Color([.., alpha]) = color;
    if alpha == 0 || !art::is_art_shown(look, medium) {
        return None;
    }
    let Color([red, green, blue, _]) = look.palette.sky.mix(color, f32::from(alpha) / 255.0);
    Some(Color([red, green, blue, u8::MAX]))
}

/// Fills a screen of size `screen` with bands that fade from the sky's colour at the top to the horizon's colour lower
/// down.
fn draw_sky_gradient(picture: &mut Picture, palette: &Palette, screen: Vec2) {
    // Two neighbouring bands must compute their shared edge in the same way, or rounding could leave a gap between
    // them.
    let top_of = |band: u32| screen.y * band as f32 / SKY_BANDS as f32;
    // The first band is the picture's background.
    for band in 1..SKY_BANDS {
        let depth = band as f32 / SKY_BANDS as f32;
        let color = palette.sky.mix(palette.horizon, (depth * 1.25).min(1.0).powf(1.4));
        picture.fill(Rect { min: vec2(0.0, top_of(band)), max: vec2(screen.x, top_of(band + 1)) }, color);
    }
}

/// Scatters a few clouds over the upper half of a bright sky, or many stars over a dark one. They drift slowly with
/// `scroll`.
fn draw_clouds_or_stars(picture: &mut Picture, palette: &Palette, screen: Vec2, scroll: Vec2) {
    let Color([red, green, blue, _]) = palette.sky;
    let is_day = u32::from(red) + u32::from(green) + u32::from(blue) > DAYLIGHT_THRESHOLD;
    let mean_spacing = if is_day { 110.0 } else { 11.0 };
    let count = (screen.x / mean_spacing) as i32;
    let wrap_width = screen.x + 2.0 * WRAP_MARGIN;
    for index in 0..count {
        let random = |stream| noise(index, stream);
        let x = (index as f32 + random(10)) / count as f32 * wrap_width - scroll.x * SKY_PARALLAX;
        let position = vec2(x.rem_euclid(wrap_width) - WRAP_MARGIN, screen.y * 0.5 * random(11));
        if is_day {
            let width = 44.0 + 50.0 * random(12);
            let color = palette.guy.faded(0.13);
            picture.fill(Rect::new(position.x - width / 2.0, position.y + 20.0, width, 9.0), color);
            picture.fill(Rect::new(position.x - width / 3.0, position.y + 13.0, width / 2.0, 7.0), color);
        } else {
            let size = 1.0 + random(12).round() / 2.0;
            picture.fill(Rect::around(position, Vec2::splat(size)), palette.guy.faded(0.15 + 0.5 * random(13)));
        }
    }
}

/// Draws a sun or moon with a halo near the top right of the screen. It is round, so that it is not mistaken for a
/// goal.
fn draw_sun(picture: &mut Picture, palette: &Palette, screen: Vec2) {
    let centre = vec2(screen.x * 0.86, screen.y * 0.27);
    let color = palette.horizon.mix(palette.guy, 0.55);
    for (radius, opacity) in [(36.0_f32, 0.05), (26.0, 0.08), (18.0, 0.4)] {
        // Each disc is a stack of strips two units high, whose widths are rounded to give it a stepped edge.
        for strip in 0..radius as i32 {
            let y = 2.0 * strip as f32 + 1.0 - radius;
            let half_width = ((radius * radius - y * y).sqrt() / 2.0).round() * 2.0;
            picture.fill(Rect::around(centre + vec2(0.0, y), vec2(2.0 * half_width, 2.0)), color.faded(opacity));
        }
    }
}

/// Draws one range of `hills` along the bottom of the screen, as columns whose heights rise and fall slowly, with a
/// little roughness. The hills move left as the view `scroll`s right, and sink as it scrolls up.
fn draw_hills(picture: &mut Picture, palette: &Palette, screen: Vec2, scroll: Vec2, hills: &HillRange) {
    let color = palette.horizon.mix(palette.sky, 0.45).mix(palette.ground, hills.darkness);
    let shift = scroll * hills.parallax;
    let left_of = |column: i32| column as f32 * hills.column_width - shift.x;
    let first_column = (shift.x / hills.column_width).floor() as i32;
    let last_column = ((shift.x + screen.x) / hills.column_width) as i32;
    for column in first_column..=last_column {
        let hill = column.div_euclid(COLUMNS_PER_HILL);
        let blend = column.rem_euclid(COLUMNS_PER_HILL) as f32 / COLUMNS_PER_HILL as f32;
        let smooth = noise(hill, hills.noise_stream) * (1.0 - blend) + noise(hill + 1, hills.noise_stream) * blend;
        let roughness = noise(column, hills.noise_stream + 2);
        let height = screen.y * hills.max_height * (0.4 + 0.5 * smooth + 0.1 * roughness);
        let top = screen.y - height + (shift.y * 0.4).min(height / 2.0);
        picture.fill(Rect { min: vec2(left_of(column), top), max: vec2(left_of(column + 1), screen.y) }, color);
    }
}
