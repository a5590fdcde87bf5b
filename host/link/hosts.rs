//! Finding the running hosts, one per browser profile.

use super::{
    Received, lines,
    socket::{self, Stream},
};
use crate::{
    protocol::{
        BUILD, PROTOCOL,
        socket::{ClientHello, FromClient, HostHello, ToClient},
    },
    store::Paths,
};
use std::{cmp::Reverse, io, path::Path, time::Duration};
use tokio::io::BufReader;

/// A host that is stopped or stuck must not hide the others for long.
const HELLO_TIMEOUT: Duration = Duration::from_secs(2);

pub struct Host {
    pub hello: HostHello,
    pub stream: BufReader<Stream>,
}

/// The hello of a new client of this build.
pub fn hello(client: &str) -> ClientHello {
    let (build, connection) = (BUILD.into(), crate::unique::id());
    ClientHello { protocol: PROTOCOL, build, client: client.into(), connection, run: None }
}

/// Says hello to every host. The one that was focused last comes first.
pub async fn find(paths: &Paths, hello: &ClientHello) -> io::Result<Vec<Host>> {
    let addresses = socket::addresses(paths)?;
    let greetings = addresses.iter().map(|address| tokio::time::timeout(HELLO_TIMEOUT, greet(address, hello)));
    let mut hosts: Vec<_> = futures_util::future::join_all(greetings).await.into_iter().flatten().flatten().collect();
    hosts.sort_by_key(|host| Reverse(host.hello.focused_at));
    Ok(hosts)
}

async fn greet(address: &Path, hello: &ClientHello) -> Option<Host> {
    let mut stream = BufReader::with_capacity(64 << 10, socket::connect(address).await.ok()?);
    lines::write(&mut stream, &FromClient::Hello(hello.clone())).await.ok()?;
    loop {
        if let Received::Message(ToClient::Hello(hello)) = lines::read(&mut stream, lines::MAX_CALL).await? {
            return Some(Host { hello, stream });
        }
    }
}
