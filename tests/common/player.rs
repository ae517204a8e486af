//! Drives a model through its inputs and reads its pictures, as a player would, with no window.

use boxhop::engine::{Drawable, Effect, Input, Key, Model, Text, Viewport};
use boxhop::screens::App;

/// A simulated player of one model. Most methods return the player, so that a test can chain them.
pub struct Player<M = App> {
    /// It is an `Option` because a model is consumed and returned by each input and each tick.
    pub model: Option<M>,
}

impl<M: Model> Player<M> {
    /// Returns the model that is being played.
    pub fn model(&mut self) -> &mut M {
        self.model.as_mut().unwrap()
    }

    /// Passes one `input` to the model.
    pub fn send(&mut self, input: Input) -> &mut Self {
        self.model = self.model.take().map(|model| model.handle(input));
        self
    }

    /// Presses and releases each of `keys` in turn, with no ticks in between.
    pub fn tap(&mut self, keys: &[Key]) -> &mut Self {
        for &key in keys {
            self.send(Input::Press(key)).send(Input::Release(key));
        }
        self
    }

    /// Steps the model for the given number of `ticks`.
    pub fn wait(&mut self, ticks: u32) -> &mut Self {
        for _ in 0..ticks {
            self.model = self.model.take().map(|model| model.step(1.0 / 60.0));
        }
        self
    }

    /// Presses `key`, waits for the given number of `ticks`, and releases it.
    pub fn hold(&mut self, key: Key, ticks: u32) -> &mut Self {
        self.send(Input::Press(key)).wait(ticks).send(Input::Release(key))
    }

    /// Lists the lines of text that the model draws in `viewport`, from back to front.
    pub fn texts_in(&mut self, viewport: Viewport) -> Vec<Text> {
        let shapes = self.model().view(viewport, 1.0).shapes.into_iter();
        shapes.filter_map(|shape| if let Drawable::Text(text) = shape { Some(*text) } else { None }).collect()
    }

    /// Returns all the text in a window of the default size, with single spaces between the words.
    pub fn text(&mut self) -> String {
        let texts: Vec<String> = self.texts_in(Viewport::WINDOW).into_iter().map(|text| text.text).collect();
        texts.join(" ").split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// Checks that `words` are on the screen, even if they are wrapped over several lines.
    #[track_caller]
    pub fn sees(&mut self, words: &str) -> &mut Self {
        let text = self.text();
        assert!(text.contains(words), "no `{words}` in `{text}`");
        self
    }

    /// Clicks the topmost text that begins with `label`.
    #[track_caller]
    pub fn click(&mut self, label: &str) -> &mut Self {
        let row = self.texts_in(Viewport::WINDOW).into_iter().rfind(|text| text.text.starts_with(label)).expect(label);
        self.send(Input::MouseMoved(row.area().centre())).tap(&[Key::Mouse])
    }

    /// Takes the model's effects, and counts the sounds among them.
    pub fn sounds(&mut self) -> usize {
        self.model().take_effects().iter().filter(|effect| matches!(effect, Effect::Sound(..))).count()
    }

    /// Takes the model's effects, and returns whether one of them quits the program.
    pub fn has_quit(&mut self) -> bool {
        self.model().take_effects().contains(&Effect::Quit)
    }
}
