//! What is behind the level: a backdrop, or a sky and two skylines that move slower than the ground.

use glam::{UVec2, Vec2, vec2};

use super::{art, noise::noise};
use crate::engine::{Color, Medium, Picture, Rect, Sprite, Viewport};
use crate::rules::{Look, Palette};

const SKY_BANDS: u32 = 24;

/// `travel` is how far the view has come from the level's bottom left corner, right and up.
pub fn draw(look: &Look, viewport: Viewport, travel: Vec2) -> Picture {
    let (palette, size) = (&look.palette, viewport.size);
    let mut picture = Picture::new(palette.sky);
    let first = look.art.rooms.first().filter(|_| art::is_art_shown(look, viewport.medium));
    let color = first.map_or(Color::default(), |panel| panel.background);
    if let Some(image) = &look.backdrop {
        let cover = image.size.as_vec2() * (size / image.size.as_vec2()).max_element();
        let area = Rect::around(size / 2.0, cover);
        picture.add_sprite(Sprite {
            image: image.clone(),
            corner: UVec2::ZERO,
            size: image.size,
            area,
            mirrored: false,
        });
    } else if color.0[3] > 0 {
        picture.background = palette.sky.mix(color, f32::from(color.0[3]) / 255.0);
        picture.background.0[3] = u8::MAX;
    } else if !palette.is_plain() && viewport.medium == Medium::Pixels {
        sky(&mut picture, palette, size, travel);
        skyline(&mut picture, palette, size, travel, 0);
        skyline(&mut picture, palette, size, travel, 1);
    } else if !palette.is_plain() && viewport.medium == Medium::Blocks {
        // Scenery that stays still costs a terminal no bytes. It is lighter, so that ground stands out in 256 colours.
        let sky = palette.sky.mix(palette.horizon, 0.35);
        picture.background = sky;
        skyline(&mut picture, &Palette { sky, horizon: sky, ..*palette }, size, Vec2::ZERO, 0);
    }
    picture
}

fn sky(picture: &mut Picture, palette: &Palette, size: Vec2, travel: Vec2) {
    // Neighbours work out their shared edge the same way, or rounding could open a seam.
    let top = |band: u32| size.y * band as f32 / SKY_BANDS as f32;
    for band in 1..SKY_BANDS {
        let depth = band as f32 / SKY_BANDS as f32;
        let color = palette.sky.mix(palette.horizon, (depth * 1.25).min(1.0).powf(1.4));
        picture.fill(Rect { min: vec2(0.0, top(band)), max: vec2(size.x, top(band + 1)) }, color);
    }
    let brightness: u32 = palette.sky.0[..3].iter().map(|&channel| u32::from(channel)).sum();
    let is_day = brightness > 200;
    let count = (size.x / if is_day { 110.0 } else { 11.0 }) as i32;
    for index in 0..count {
        let random = |purpose| noise(index, purpose);
        let across = (index as f32 + random(10)) / count as f32 * (size.x + 160.0) - travel.x * 0.04;
        let at = vec2(across.rem_euclid(size.x + 160.0) - 80.0, size.y * 0.5 * random(11));
        if is_day {
            let (width, color) = (44.0 + 50.0 * random(12), palette.guy.faded(0.13));
            picture.fill(Rect::new(at.x - width / 2.0, at.y + 20.0, width, 9.0), color);
            picture.fill(Rect::new(at.x - width / 3.0, at.y + 13.0, width / 2.0, 7.0), color);
        } else {
            picture.fill(
                Rect::around(at, Vec2::splat(1.0 + random(12).round() / 2.0)),
                palette.guy.faded(0.15 + 0.5 * random(13)),
            );
        }
    }
    // Round, so that it isn't taken for a goal.
    let (centre, light) = (vec2(size.x * 0.86, size.y * 0.27), palette.horizon.mix(palette.guy, 0.55));
    for (radius, opacity) in [(36.0_f32, 0.05), (26.0, 0.08), (18.0, 0.4)] {
        for strip in 0..radius as i32 {
            let down = 2.0 * strip as f32 + 1.0 - radius;
            let half_width = ((radius * radius - down * down).sqrt() / 2.0).round() * 2.0;
            picture.fill(Rect::around(centre + vec2(0.0, down), vec2(2.0 * half_width, 2.0)), light.faded(opacity));
        }
    }
}

/// Stepped hills: slow swells with a little roughness.
fn skyline(picture: &mut Picture, palette: &Palette, size: Vec2, travel: Vec2, layer: i32) {
    let (pace, width, tallest, shade) = [(0.15, 22.0, 0.66, 0.24), (0.35, 34.0, 0.46, 0.48)][layer as usize];
    let color = palette.horizon.mix(palette.sky, 0.45).mix(palette.ground, shade);
    let shift = travel * pace;
    for column in (shift.x / width).floor() as i32..=((shift.x + size.x) / width) as i32 {
        let (swell, along) = (column.div_euclid(5), column.rem_euclid(5) as f32 / 5.0);
        let hill = noise(swell, layer) * (1.0 - along) + noise(swell + 1, layer) * along;
        let height = size.y * tallest * (0.4 + 0.5 * hill + 0.1 * noise(column, layer + 2));
        let top = size.y - height + (shift.y * 0.4).min(height / 2.0);
        let left = |column: i32| column as f32 * width - shift.x;
        picture.fill(Rect { min: vec2(left(column), top), max: vec2(left(column + 1), size.y) }, color);
    }
}
