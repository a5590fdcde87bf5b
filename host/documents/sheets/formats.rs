//! A cell's value as its number format shows it.

use calamine::Data;
use ssfmt::{DateSystem, FormatOptions, NumberFormat};

/// Lower ids are built in; a workbook defines the rest.
const FIRST_CUSTOM_ID: u32 = 164;

pub struct Formats {
    by_style: Vec<Option<NumberFormat>>,
    general: Option<NumberFormat>,
    date: Option<NumberFormat>,
    options: FormatOptions,
}

impl Formats {
    /// `styles` gives each style's format id, and its code where the workbook has one.
    pub fn new<'a>(styles: impl Iterator<Item = (u32, Option<&'a str>)>, is_1904: bool) -> Self {
        let parse = |code: &str| NumberFormat::parse(code).ok();
        let date_system = if is_1904 { DateSystem::Date1904 } else { DateSystem::Date1900 };
        Self {
            by_style: styles.map(|(id, code)| parse(code_for(id, code)?)).collect(),
            general: parse("General"),
            date: parse("yyyy-mm-dd hh:mm:ss"),
            options: FormatOptions { date_system, ..FormatOptions::default() },
        }
    }

    pub fn show(&self, value: &Data, style: usize) -> String {
        let (number, fallback) = match value {
            Data::Int(number) => (*number as f64, &self.general),
            Data::Float(number) => (*number, &self.general),
            Data::DateTime(date) => (date.as_f64(), &self.date),
            Data::Bool(flag) => return flag.to_string().to_uppercase(),
            other => return other.to_string(),
        };
        let format = self.by_style.get(style).and_then(Option::as_ref);
        // Excel's General turns a 12-digit account number into 1.23457E+11, from which nothing can be read back.
        if format.is_none() && !matches!(value, Data::DateTime(_)) && number.fract() == 0.0 && number.abs() < 1e16 {
            return number.to_string();
        }
        let shown = format.or(fallback.as_ref()).and_then(|format| format.try_format(number, &self.options).ok());
        shown.unwrap_or_else(|| number.to_string())
    }
}

/// `None` stands for General.
fn code_for(id: u32, code: Option<&str>) -> Option<&str> {
    let code = code.filter(|code| !code.eq_ignore_ascii_case("general") && *code != "@");
    match id {
        // These follow the reader's own region, which the file does not know. Year first cannot be misread.
        14 | 27..=31 | 36 | 50..=54 | 57 | 58 => Some("yyyy-mm-dd"),
        22 => Some("yyyy-mm-dd hh:mm"),
        32..=35 | 55 | 56 => Some("hh:mm:ss"),
        _ if code.is_some() || id >= FIRST_CUSTOM_ID => code,
        // Currencies, whose sign is the region's too.
        5 | 6 | 41 | 42 => Some("#,##0;(#,##0)"),
        7 | 8 | 43 | 44 => Some("#,##0.00;(#,##0.00)"),
        0 | 49 => None,
        _ => ssfmt::format_code_from_id(id),
    }
}
