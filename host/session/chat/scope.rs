//! The sites that a run may visit unasked: the tab's, and those that the person has named.

use crate::site;

pub fn sites<'a>(tab_url: &str, messages: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let tab = site::of(tab_url).map(|host| whole_site(&host).unwrap_or(host));
    // From U+2000 on come typographic punctuation, and scripts that put no space around an address.
    let divides = |sign: char| sign.is_whitespace() || sign >= '\u{2000}' || "<>()\"'`,;*«»".contains(sign);
    let words = messages.into_iter().flat_map(|message| message.split(divides));
    let mut sites: Vec<_> = tab.into_iter().chain(words.filter_map(named)).collect();
    sites.sort();
    sites.dedup();
    sites
}

fn named(word: &str) -> Option<String> {
    let word = word.trim_matches(|sign: char| !sign.is_alphanumeric());
    let is_url = word.contains("://");
    let written = word.split(['/', ':', '?', '#']).next()?;
    // Neither an e-mail address nor a number such as 1.5 names a site.
    if !is_url && written.contains('@') {
        return None;
    }
    let host = site::typed(word)?;
    if host.parse::<std::net::Ipv4Addr>().is_ok() {
        return (is_url || written == host).then_some(host);
    }
    // A lone name that is also a top-level domain, such as `wiki`, would cover every site under it.
    let is_lone_name = host == "localhost" || (is_url && !host.contains('.') && !is_suffix(&host));
    whole_site(&host).or(is_lone_name.then_some(host))
}

fn is_suffix(host: &str) -> bool {
    psl::suffix(host.as_bytes()).is_some_and(|suffix| suffix.is_known())
}

/// `shop.example` for `www.shop.example`. An address, a lone name and a suffix that many owners share have none.
fn whole_site(host: &str) -> Option<String> {
    matches!(url::Host::parse(host), Ok(url::Host::Domain(_))).then(|| psl::domain_str(host))?.map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tabs_site_covers_its_sibling_hosts_but_no_other_owners() {
        assert_eq!(sites("https://www.shop.co.uk/cart", []), ["shop.co.uk"]);
        assert_eq!(sites("https://ann.github.io/", []), ["ann.github.io"]);
        assert_eq!(sites("http://127.0.0.1:8080/", []), ["127.0.0.1"]);
        assert!(sites("chrome://newtab/", []).is_empty());
    }

    #[test]
    fn a_message_names_sites_as_people_write_them() {
        let message = "Compare WWW.A.example, (https://b.example/x?next=c.example) and [this](http://localhost:3000/). \
                       请打开d.example看看 “bücher.example”! Also 10.0.0.7:81/admin and http://intranet/start.";
        let named =
            ["10.0.0.7", "a.example", "b.example", "d.example", "intranet", "localhost", "xn--bcher-kva.example"];
        assert_eq!(sites("", [message]), named);
    }

    #[test]
    fn addresses_numbers_and_shared_suffixes_name_none() {
        assert_eq!(
            sites("", ["Mail ann@mail.example 1.5 or 42 things on .com, co.uk, github.io http://wiki/ or http://com/"]),
            [""; 0]
        );
    }
}
