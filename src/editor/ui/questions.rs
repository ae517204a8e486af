//! The panel that asks what a map doesn't say, one question at a time.

use std::mem::{Discriminant, discriminant};

use egui::{Button, RichText, Ui};

use super::canvas::Canvas;
use super::hero_form::HeroForm;
use super::theme;
use crate::editor::questions::{Preview, Question};
use crate::editor::session::Session;
use crate::engine::one_line;

#[derive(Default)]
pub struct Questions {
    /// The sorts of question that the designer has put off.
    skipped: Vec<Discriminant<Question>>,
    /// The question of the last frame.
    shown: Option<Question>,
    hero_form: HeroForm,
}

impl Questions {
    /// Adds the first question that hasn't been put off. Returns whether there is one.
    pub fn show(&mut self, ui: &mut Ui, canvas: &mut Canvas, session: &mut Session) -> bool {
        let mut open = session.questions();
        let has_any = !open.is_empty();
        open.retain(|question| !self.skipped.contains(&discriminant(question)));
        let Some(question) = open.first() else {
            if has_any && ui.button("Go back to the questions").clicked() {
                self.skipped.clear();
            }
            self.shown = None;
            return false;
        };

        ui.add_space(4.0);
        ui.label(RichText::new(one_line(&question.to_string()).replace('`', "")).size(17.0).color(theme::WARNING));
        ui.label(RichText::new(explanation_of(question)).weak());
        ui.add_space(4.0);
        session.tools.role_to_place = question.role_to_place();
        if *question == Question::Moves {
            self.hero_form.show(ui, session);
        } else {
            self.show_answers(ui, question, canvas, session);
        }
        self.shown = Some(question.clone());

        ui.add_space(6.0);
        ui.horizontal(|ui| {
            if ui.button("Not now").clicked() {
                self.skipped.push(discriminant(question));
            }
            if open.len() > 1 {
                ui.weak(format!("{} more after this", open.len() - 1));
            }
        });
        let shared = session.project.shared_file().or(session.project.legend_file()).unwrap_or_default();
        let file_name = one_line(&shared.file_name().unwrap_or_default().to_string_lossy());
        let note = format!("What holds for other maps too is kept in {file_name}. The map itself is never changed.");
        ui.label(RichText::new(note).small().weak());
        true
    }

    /// Adds a button for each answer. The map shows the one that the pointer is on, or else the first.
    fn show_answers(&self, ui: &mut Ui, question: &Question, canvas: &mut Canvas, session: &mut Session) {
        let answers = question.answers(&session.project);
        let mut preview: Preview = answers.first().map(|answer| answer.preview.clone()).unwrap_or_default();
        let mut must_show_cell = self.shown.as_ref() != Some(question);
        for (index, answer) in answers.iter().enumerate() {
            let words = one_line(&answer.choice.to_string()).replace('`', "");
            let label = if *question == Question::Ground { words } else { theme::capitalised(&words) };
            let button =
                Button::new((label, egui::Atom::grow())).wrap().min_size(egui::vec2(ui.available_width() - 10.0, 26.0));
            let response = ui.add(if index == 0 { button.fill(theme::ACCENT) } else { button });
            if response.hovered() {
                preview = answer.preview.clone();
                must_show_cell = true;
            }
            if response.clicked() {
                session.edit(None, |project| answer.apply(project));
            }
        }
        if let Some(cell) = preview.cell.filter(|_| must_show_cell) {
            canvas.camera.bring_into_view(cell.as_vec2() + 0.5);
        }
        session.tools.preview = preview;
    }
}

fn explanation_of(question: &Question) -> &'static str {
    match question {
        Question::Ground => {
            "Point at a layer to light it up. If only some tiles are solid, drag round those on the map instead."
        }
        Question::Start | Question::Goal => "Click the place on the map, or choose one of these.",
        Question::Lock => "The map has a key with no door, or the exit has a property that suggests a lock.",
        Question::Moves => "Type the numbers from your game's code. For the jump, fill in either pair.",
        Question::Piece(_) => "Whether the level can be won depends on it. For another role, click it on the map.",
    }
}
