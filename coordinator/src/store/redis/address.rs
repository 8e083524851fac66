//! Reading a Redis URL. It may hold passwords, so no message repeats any of it.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use redis::{
    Client, ClientTlsConfig, ConnectionAddr, ConnectionInfo, IntoConnectionInfo,
    RedisConnectionInfo, TlsCertificates, parse_redis_url,
};

use crate::store::{Result, StoreError};

pub const SENTINEL_FORM: &str = "redis+sentinel://[:PASSWORD@]HOST[:PORT][,HOST[:PORT]…]/NAME[/DB]";
const SENTINEL_PORT: u16 = 26_379;
const PEM_BYTES: u64 = 1 << 20;

pub enum Target {
    Server(ConnectionInfo),
    Sentinels(Sentinels),
}

pub struct Sentinels {
    /// Each with the login and the database of the primary.
    pub hosts: Vec<ConnectionInfo>,
    /// What they call the primary.
    pub name: String,
    /// Their own, if the URL gives one.
    pub login: Option<RedisConnectionInfo>,
}

pub struct Address {
    pub target: Target,
    ca: Option<PathBuf>,
    /// A certificate chain and its key.
    identity: Option<(PathBuf, PathBuf)>,
}

fn malformed() -> StoreError {
    StoreError(format!(
        "the Redis URL is not of the form redis://[:PASSWORD@]HOST[:PORT][/DB] or {SENTINEL_FORM}, \
         with rediss for TLS"
    ))
}

impl Address {
    pub fn parse(url: &str) -> Result<Self> {
        let (scheme, rest) = url.split_once("://").unwrap_or_default();
        let (authority, tail) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
        // Some of these would parse, with a piece of the password for a host.
        if tail.contains('@') && !scheme.ends_with("unix") {
            return Err(StoreError(
                "the Redis URL has a /, ? or # before its last @; percent-encode the password, \
                 with %2F for /, %3F for ?, %23 for #, %40 for @ and %25 for %"
                    .into(),
            ));
        }
        let (path, query) = tail.split_at(tail.find(['?', '#']).unwrap_or(tail.len()));
        // A plus in a password or a path is no space.
        let options = parse_redis_url(&format!("redis://host{}", query.replace('+', "%2B")));
        let options = options.ok_or_else(malformed)?;
        let option = |name: &str| {
            options.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
        };
        let target = match scheme.strip_suffix("+sentinel") {
            Some(scheme) => {
                let login = option("sentinel_password").map(|password| {
                    let user = option("sentinel_username");
                    let login = RedisConnectionInfo::default().set_password(password);
                    user.into_iter().fold(login, RedisConnectionInfo::set_username)
                });
                let sentinels = Sentinels::parse(scheme, authority, path, login);
                Target::Sentinels(sentinels.ok_or_else(malformed)?)
            }
            None => Target::Server(url.into_connection_info().map_err(|_| malformed())?),
        };
        let identity = match (option("cert"), option("key")) {
            (Some(cert), Some(key)) => Some((cert.into(), key.into())),
            (None, None) => None,
            _ => return Err(StoreError("the Redis URL needs both cert= and key=".into())),
        };
        let address = Self { target, ca: option("ca").map(PathBuf::from), identity };
        // So that a bad file is bad input, and no outage.
        address.client(address.hosts()[0].clone())?;
        Ok(address)
    }

    fn hosts(&self) -> &[ConnectionInfo] {
        match &self.target {
            Target::Server(server) => std::slice::from_ref(server),
            Target::Sentinels(sentinels) => &sentinels.hosts,
        }
    }

    /// For messages.
    pub fn place(&self) -> String {
        let hosts = Vec::from_iter(self.hosts().iter().map(|host| host.addr().to_string()));
        match &self.target {
            Target::Server(_) => format!("Redis at {}", hosts[0]),
            Target::Sentinels(Sentinels { name, .. }) => {
                format!("Redis `{name}` of the Sentinels at {}", hosts.join(", "))
            }
        }
    }

    /// It reads the certificates each time, since they may have been renewed.
    pub fn client(&self, server: ConnectionInfo) -> Result<Client> {
        if self.ca.is_none() && self.identity.is_none() {
            return Client::open(server).map_err(|_| malformed());
        }
        if !matches!(server.addr(), ConnectionAddr::TcpTls { .. }) {
            return Err(StoreError(
                "the Redis URL has ca= or cert=, which need TLS; begin it with rediss".into(),
            ));
        }
        let client_tls = match &self.identity {
            Some((cert, key)) => Some(ClientTlsConfig {
                client_cert: read_pem(cert, "CERTIFICATE")?,
                client_key: read_pem(key, "PRIVATE KEY")?,
            }),
            None => None,
        };
        let root_cert = self.ca.as_ref().map(|ca| read_pem(ca, "CERTIFICATE")).transpose()?;
        Client::build_with_tls(server, TlsCertificates { client_tls, root_cert }).map_err(|error| {
            StoreError(format!(
                "cannot use the files of ca=, cert= and key= in the Redis URL ({error}); \
                 they must be PEM, and the key not encrypted"
            ))
        })
    }
}

impl Sentinels {
    fn parse(
        scheme: &str,
        authority: &str,
        path: &str,
        login: Option<RedisConnectionInfo>,
    ) -> Option<Self> {
        let (user, hosts) = authority.split_at(authority.rfind('@').map_or(0, |at| at + 1));
        let path = path.strip_prefix('/')?;
        let (name, database) = path.split_once('/').unwrap_or((path, ""));
        let host = |host| {
            let mut url = parse_redis_url(&format!("{scheme}://{user}{host}/{database}"))?;
            url.set_port(url.port().or(Some(SENTINEL_PORT))).ok()?;
            url.into_connection_info().ok()
        };
        let hosts = hosts.split(',').map(host).collect::<Option<_>>()?;
        (!name.is_empty()).then(|| Self { hosts, name: name.into(), login })
    }
}

fn read_pem(path: &Path, label: &str) -> Result<Vec<u8>> {
    let (file, mut bytes) = (path.display(), Vec::new());
    File::open(path).and_then(|file| file.take(PEM_BYTES).read_to_end(&mut bytes)).map_err(
        |error| StoreError(format!("cannot read {file}, which the Redis URL names: {error}")),
    )?;
    if !String::from_utf8_lossy(&bytes).contains(&format!("{label}-----")) {
        return Err(StoreError(format!(
            "{file}, which the Redis URL names, holds no {}; give a PEM file that does",
            label.to_lowercase()
        )));
    }
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentinel_url_gives_its_hosts_and_both_logins() {
        let url = "rediss+sentinel://me:a%2F,b@one,[::1]:5000/mill/3?sentinel_password=c+d%26";
        let address = Address::parse(url).unwrap();
        assert_eq!(address.place(), "Redis `mill` of the Sentinels at one:26379, ::1:5000");
        let Target::Sentinels(Sentinels { hosts, login, .. }) = address.target else { panic!() };
        let primary = hosts[1].redis_settings();
        assert_eq!((primary.username(), primary.password()), (Some("me"), Some("a/,b")));
        assert_eq!((primary.db(), login.unwrap().password()), (3, Some("c+d&")));
        assert!(matches!(hosts[1].addr(), ConnectionAddr::TcpTls { .. }));
    }

    #[test]
    fn sockets_and_options_of_the_client_library_are_taken() {
        for url in ["redis://host/2?protocol=3", "valkey://host", "unix:/run/redis.sock"] {
            assert!(Address::parse(url).is_ok(), "{url}");
        }
        assert!(Address::parse("redis+unix:///run/redis@mill.sock?pass=a/b").is_ok());
    }

    #[test]
    fn a_bad_url_is_explained_without_its_password() {
        for (url, phrase) in [
            ("redis://:sesame/1@host", "%2F"),
            ("redis://me:123?sesame@host", "%3F"),
            ("redis://:open@sesame#1@host", "%23"),
            ("redis+sentinel://:open/sesame@host/mill", "%2F"),
            ("redis+sentinel://:sesame@host", "/NAME"),
            ("redis+sentinel://:sesame@host,/mill", "/NAME"),
            ("redis+sentinel://:sesame@host/mill/first", "/DB"),
            ("sesame", "not of the form"),
            ("rediss://:sesame@host?cert=c.pem", "both"),
            ("redis://:sesame@host?ca=ca.pem", "need TLS"),
            ("rediss://:sesame@host?ca=no-such.pem", "cannot read no-such.pem"),
            ("rediss://:sesame@host?ca=Cargo.toml", "holds no certificate"),
        ] {
            let StoreError(message) = Address::parse(url).err().unwrap();
            assert!(message.contains(phrase) && !message.contains("sesame"), "{url}: {message}");
        }
    }
}
