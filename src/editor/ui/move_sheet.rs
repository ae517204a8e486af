//! The dialog that gives the player's moves in pixels and seconds.

use egui::{Context, DragValue, Id, Modal, RichText, ScrollArea};

use crate::editor::session::Session;
use crate::format::MoveSheet;

/// The side of a tile in the other engine, in pixels, until the designer changes it.
pub const DEFAULT_TILE: u32 = 16;
/// The height of the dialog's title and buttons, with its margins.
const HEIGHT_AROUND_TABLE: f32 = 150.0;

/// Shows the dialog if `tile` holds the side of a tile, and closes it when asked to.
pub fn show(context: &Context, tile: &mut Option<u32>, session: &mut Session) {
    let (Some(pixels), Some(start)) = (tile.as_mut(), &session.project.loaded.start) else {
        *tile = None;
        return;
    };
    session.wishes.move_range = true;
    let text = MoveSheet::new(start, (*pixels).into(), session.results.move_range).to_string();
    let modal = Modal::new(Id::unique("move sheet")).show(context, |ui| {
        ui.set_width(640.0);
        ui.heading("Moves for another engine");
        ui.horizontal(|ui| {
            ui.label("A tile there is");
            ui.add(DragValue::new(pixels).range(1..=4096).speed(0.2).suffix(" px"));
        });
        let height = context.content_rect().height() - HEIGHT_AROUND_TABLE;
        ScrollArea::vertical()
            .max_height(height)
            .min_scrolled_height(height)
            .show(ui, |ui| ui.label(RichText::new(&text).monospace()));
        ui.horizontal(|ui| {
            if ui.button("Copy").clicked() {
                context.copy_text(text.clone());
            }
            if ui.button("Close").clicked() {
                ui.close();
            }
            ui.weak("The manual's page \"Other engines\" has a jump that uses these.");
        });
    });
    if modal.should_close() {
        *tile = None;
    }
}
