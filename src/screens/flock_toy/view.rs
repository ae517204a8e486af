//! The flock toy's picture, in each medium.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};

use crate::engine::{Color, Medium, Picture, Rect, Text, Viewport};
use crate::show::flock::{Flock, Obstacle, Rules};

const NIGHT: Color = Color::hex(0x0b0e1f);
const STONE: Color = Color::hex(0x1d2442);
const STONE_RIM: Color = Color::hex(0x46548a);
const LEADER: Color = Color::hex(0xfff3d6);
const HELP: Color = Color::hex(0x97a1c9);
/// A boid's colour goes round these as its heading goes round.
const HEADINGS: [u32; 6] = [0xffd166, 0xff8a5c, 0xf25c9b, 0x9d7bff, 0x4fb4ff, 0x5ff0d0];
/// The side of a terminal's half block.
const BLOCK: f32 = Text::CELL.x;
/// Headings are looked up on a square grid of velocities, this many steps a side.
const HUE_STEPS: usize = 32;

pub fn toy(flock: &Flock, leader: Vec2, viewport: Viewport, fraction: f32) -> Picture {
    let mut picture = Picture::new(NIGHT);
    for &Obstacle { centre, radius } in &flock.obstacles {
        match viewport.medium {
            Medium::Pixels => {
                disc(&mut picture, centre, radius, 0.5, STONE_RIM);
                disc(&mut picture, centre, radius - 1.0, 0.5, STONE);
            }
            Medium::Blocks => disc(&mut picture, centre, radius, BLOCK, STONE_RIM),
            Medium::Glyphs => {
                for row in rows_of_disc(centre, radius, Text::CELL.y) {
                    let stones = "#".repeat((row.size().x / BLOCK).round() as usize);
                    picture.write(Text::new(row.min, &stones, STONE_RIM));
                }
            }
        }
    }
    let hue = hues(flock.rules.speed);
    match viewport.medium {
        Medium::Pixels => {
            streaks(&mut picture, flock, fraction, hue);
            for (radius, opacity) in [(11.0, 0.05), (7.0, 0.1), (4.0, 0.25), (2.0, 1.0)] {
                disc(&mut picture, leader, radius, 0.5, LEADER.faded(opacity));
            }
        }
        Medium::Blocks => {
            let block = |at: Vec2| Rect::around(((at / BLOCK).floor() + 0.5) * BLOCK, Vec2::splat(BLOCK));
            for (behind, brightness) in [(BLOCK, 0.25), (0.0, 1.0)] {
                flock.boids().for_each(|boid| {
                    let at = boid.position - boid.velocity.normalize_or_zero() * behind;
                    picture.fill(block(at), NIGHT.mix(hue(boid.velocity), brightness));
                });
            }
            picture.fill(block(leader).grown(BLOCK), LEADER.faded(0.25));
            picture.fill(block(leader), LEADER);
        }
        Medium::Glyphs => {
            let mut glyph = |at: Vec2, text, color| picture.write(Text::new(at - Text::CELL / 2.0, text, color));
            flock.boids().for_each(|boid| glyph(boid.position, arrow(boid.velocity), hue(boid.velocity)));
            glyph(leader, "@", LEADER);
        }
    }
    help(&mut picture, flock.rules, viewport);
    picture
}

/// Each boid is a dot with a fading tail. The more there are, the finer and fainter, so that crowding shows as light.
fn streaks(picture: &mut Picture, flock: &Flock, fraction: f32, hue: impl Fn(Vec2) -> Color) {
    let (size, opacities): (f32, &[f32]) = match flock.len() {
        0..1000 => (2.0, &[0.08, 0.14, 0.22, 0.32, 0.5, 1.0]),
        1000..10_000 => (1.0, &[0.1, 0.2, 0.32, 0.5, 1.0]),
        10_000..40_000 => (0.5, &[0.45, 1.0]),
        _ => (0.5, &[0.8]),
    };
    picture.shapes.reserve(flock.len() * opacities.len() + 2048);
    let spacing = size / flock.rules.speed;
    for (behind, &opacity) in (0..opacities.len()).rev().zip(opacities) {
        let (when, alpha) = (fraction - behind as f32 * spacing, Color::WHITE.faded(opacity).0[3]);
        flock.boids().for_each(|boid| {
            let Color([red, green, blue, _]) = hue(boid.velocity);
            picture.fill(Rect::around(boid.between_ticks(when), Vec2::splat(size)), Color([red, green, blue, alpha]));
        });
    }
}

/// The colour for a velocity. A table spares each boid an arc tangent.
fn hues(usual_speed: f32) -> impl Fn(Vec2) -> Color {
    let middle = HUE_STEPS as f32 / 2.0;
    let table: [[Color; HUE_STEPS]; HUE_STEPS] = std::array::from_fn(|y| {
        std::array::from_fn(|x| {
            let place = turns(vec2(x as f32, y as f32) + 0.5 - middle) * HEADINGS.len() as f32;
            let [from, to] = [0, 1].map(|next| Color::hex(HEADINGS[(place as usize + next) % HEADINGS.len()]));
            from.mix(to, place.fract())
        })
    });
    let scale = middle / (1.3 * usual_speed);
    move |velocity| {
        let step = |part: f32| ((part * scale + middle) as u8 as usize).min(HUE_STEPS - 1);
        table[step(velocity.y)][step(velocity.x)]
    }
}

/// From 0 to 1, clockwise from rightward.
fn turns(direction: Vec2) -> f32 {
    (direction.to_angle() / TAU).rem_euclid(1.0)
}

fn arrow(velocity: Vec2) -> &'static str {
    [">", "\\", "v", "/", "<", "\\", "^", "/"][(turns(velocity) * 8.0).round() as usize % 8]
}

fn rows_of_disc(centre: Vec2, radius: f32, height: f32) -> impl Iterator<Item = Rect> {
    let rows = (2.0 * radius / height).round();
    (0..rows as u32).map(move |row| {
        let down = (row as f32 + 0.5 - rows / 2.0) * height;
        Rect::around(centre + vec2(0.0, down), vec2(2.0 * (radius * radius - down * down).max(0.0).sqrt(), height))
    })
}

fn disc(picture: &mut Picture, centre: Vec2, radius: f32, row_height: f32, color: Color) {
    rows_of_disc(centre, radius, row_height).for_each(|row| picture.fill(row, color));
}

fn help(picture: &mut Picture, Rules { separation, cohesion, alignment, .. }: Rules, viewport: Viewport) {
    let weights = format!("1/2 separation {separation:.2}  3/4 cohesion {cohesion:.2}  5/6 alignment {alignment:.2}");
    let keys = match viewport.medium {
        Medium::Pixels => "Mouse or arrows lead   Click: obstacle   C: clear   Esc: quit",
        Medium::Blocks | Medium::Glyphs => "Arrows lead   Space: obstacle   C: clear   Esc: quit",
    };
    for (line, y) in [(weights.as_str(), Text::CELL.y / 2.0), (keys, viewport.size.y - Text::CELL.y / 2.0)] {
        let text = Text::centred(vec2(viewport.size.x / 2.0, y), line, HELP, 1.0);
        picture.fill(Rect::new(0.0, text.at.y, viewport.size.x, Text::CELL.y), NIGHT.faded(0.75));
        picture.write(text);
    }
}
