//! Browsers and clients as the command line names them.

use super::{
    browsers::{BROWSERS, Browser},
    clients::Client,
};
use clap::builder::{PossibleValue, TypedValueParser};
use std::ffi::OsStr;

/// Takes every spelling that `find` knows, while help and completions offer only `listed`.
#[derive(Clone)]
pub struct Names<T> {
    find: fn(&str) -> Result<T, String>,
    listed: Vec<&'static str>,
}

pub fn browsers() -> Names<&'static Browser> {
    Names { find: Browser::named, listed: BROWSERS.iter().map(|browser| browser.name).collect() }
}

pub fn clients() -> Names<Client> {
    Names { find: Client::named, listed: Client::ALL.map(Client::name).into() }
}

impl<T: Clone + Send + Sync + 'static> TypedValueParser for Names<T> {
    type Value = T;

    fn parse_ref(&self, command: &clap::Command, arg: Option<&clap::Arg>, value: &OsStr) -> Result<T, clap::Error> {
        self.find.parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.listed.iter().map(PossibleValue::new)))
    }
}
