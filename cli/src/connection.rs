//! Reaching a coordinator or a store: addresses, tokens, TLS and retries.

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use levelmill_coordinator::store::{EmbeddedStore, RedisStore, Store};
use levelmill_kit::text;
use levelmill_proto::{
    Backoff, Bearer, Link, SUBMIT_BYTES, cause_of, designer_client::DesignerClient,
    designer_server::SERVICE_NAME, has_advice, is_passing,
};
use tonic::{
    Code, Response, Status,
    transport::{Certificate, ClientTlsConfig, Endpoint},
};

use crate::{
    exit::{Failure, Result},
    files,
};

/// For a token, a key or a certificate.
pub const SECRET_BYTES: usize = 1 << 20;
/// How long a command that does one thing waits for a server that is down.
pub const BRIEFLY: Duration = Duration::from_secs(3);

#[derive(clap::Args)]
#[command(next_help_heading = "Connection")]
pub struct ConnectArgs {
    /// The coordinator, as http://HOST:PORT or https://HOST:PORT
    #[arg(
        long,
        env = "LEVELMILL_COORDINATOR",
        hide_env_values = true,
        default_value = "http://127.0.0.1:7420",
        value_name = "URL"
    )]
    coordinator: String,
    /// A file with the token to present, in place of LEVELMILL_TOKEN
    #[arg(long, env = "LEVELMILL_TOKEN_FILE", hide_env_values = true, value_name = "FILE")]
    token_file: Option<PathBuf>,
    /// A PEM certificate to trust for https, in place of the system's
    #[arg(long, env = "LEVELMILL_TLS_CA", hide_env_values = true, value_name = "FILE")]
    tls_ca: Option<PathBuf>,
}

impl ConnectArgs {
    /// It connects on the first call, and again after every failure.
    pub fn link(&self) -> Result<Link> {
        let url = match (self.coordinator.contains("://"), &self.tls_ca) {
            (true, _) => self.coordinator.clone(),
            (false, None) => format!("http://{}", self.coordinator),
            (false, Some(_)) => format!("https://{}", self.coordinator),
        };
        let wrong = || {
            Failure::input(format!(
                "`{}` is no coordinator; write http://HOST:PORT or https://HOST:PORT",
                self.coordinator
            ))
        };
        let mut endpoint = Endpoint::from_shared(url).map_err(|_| wrong())?;
        match endpoint.uri().scheme_str() {
            Some("http") if self.tls_ca.is_some() => {
                return Err(Failure::input("--tls-ca needs a coordinator at https://"));
            }
            Some("http") => {}
            Some("https") => {
                let tls = match &self.tls_ca {
                    Some(path) => ClientTlsConfig::new()
                        .ca_certificate(Certificate::from_pem(files::read(path, SECRET_BYTES)?)),
                    None => ClientTlsConfig::new().with_native_roots(),
                };
                endpoint = endpoint
                    .tls_config(tls)
                    .map_err(|error| Failure::input(format!("cannot set up TLS: {error:?}")))?;
            }
            _ => return Err(wrong()),
        }
        // Pings find a dead connection, and keep a live one open through NAT.
        let channel = endpoint
            .connect_timeout(Duration::from_secs(5))
            .http2_keep_alive_interval(Duration::from_secs(10))
            .keep_alive_timeout(Duration::from_secs(10))
            .connect_lazy();
        let bearer = token(self.token_file.as_deref(), "LEVELMILL_TOKEN")?
            .and_then(|token| Bearer::new(&token).ok());
        Ok(bearer.unwrap_or_default().on(channel))
    }

    pub fn client(&self) -> Result<Client> {
        Ok(Client::new(self.link()?, format!("the coordinator at {}", self.coordinator)))
    }
}

/// A variable that is set and not empty.
pub fn variable(name: &str) -> Option<String> {
    std::env::var_os(name)
        .map(|value| value.to_string_lossy().into_owned())
        .filter(|value| !value.is_empty())
}

/// From the file if there is one, else from the variable. No message repeats it.
pub fn token(file: Option<&Path>, variable_name: &str) -> Result<Option<String>> {
    let (source, token) = match file {
        Some(path) => (
            path.display().to_string(),
            Some(text::decode(&files::read(path, SECRET_BYTES)?).unwrap_or_default().into_owned()),
        ),
        None => (variable_name.to_owned(), variable(variable_name)),
    };
    match token.as_deref().map(str::trim) {
        Some(token)
            if token.is_empty()
                || token.len() > 1024
                || !token.bytes().all(|byte| byte.is_ascii_graphic()) =>
        {
            Err(Failure::input(format!(
                "{source} holds no token; a token is one word of up to 1024 ASCII characters"
            )))
        }
        token => Ok(token.map(str::to_owned)),
    }
}

/// Redis if there is a URL, else the embedded store in `folder`.
pub async fn open_store(redis: Option<&str>, folder: &Path) -> Result<Box<dyn Store>> {
    let Some(url) = redis else { return Ok(Box::new(EmbeddedStore::open(folder).await?)) };
    let store = RedisStore::new(url).map_err(Failure::input)?;
    let (began, mut backoff) = (Instant::now(), Backoff::default());
    while let Err(error) = store.check().await {
        if began.elapsed() > BRIEFLY {
            return Err(error.into());
        }
        tokio::time::sleep(backoff.next_wait()).await;
    }
    Ok(Box::new(store))
}

/// The client of the designers' service, with retries.
pub struct Client {
    stub: DesignerClient<Link>,
    place: String,
}

impl Client {
    pub fn new(link: Link, place: String) -> Self {
        Self { stub: DesignerClient::new(link).max_decoding_message_size(SUBMIT_BYTES), place }
    }

    /// Makes a call, and again after each passing error until `patience` has run out. With some
    /// patience left over after the first try, it says that it is waiting.
    pub async fn call<T>(
        &self,
        patience: Duration,
        call: impl AsyncFn(DesignerClient<Link>) -> std::result::Result<T, Status>,
    ) -> std::result::Result<T, Status> {
        let (began, mut backoff) = (Instant::now(), Backoff::default());
        loop {
            match call(self.stub.clone()).await {
                Err(status) if is_passing(&status) && began.elapsed() < patience => {
                    if backoff.is_news(&status) && patience > BRIEFLY {
                        tracing::warn!(cause = cause_of(&status), "waiting for {}", self.place);
                    }
                    tokio::time::sleep(backoff.next_wait()).await;
                }
                answer => return answer,
            }
        }
    }

    /// The one call of a command that does one thing.
    pub async fn ask<T>(
        &self,
        call: impl AsyncFn(DesignerClient<Link>) -> std::result::Result<Response<T>, Status>,
    ) -> Result<T> {
        let answer = self.call(BRIEFLY, call).await;
        answer.map(Response::into_inner).map_err(|status| self.failure(&status))
    }

    pub fn failure(&self, status: &Status) -> Failure {
        let (place, cause) = (&self.place, cause_of(status));
        match status.code() {
            _ if has_advice(status) => {
                Failure::surroundings(format!("cannot reach {place}: {cause}"))
            }
            Code::InvalidArgument | Code::NotFound | Code::FailedPrecondition => {
                Failure::input(cause)
            }
            Code::Unimplemented => Failure::surroundings(format!(
                "{place} does not serve {SERVICE_NAME}; check the address"
            )),
            _ if std::error::Error::source(status).is_some() => Failure::surroundings(format!(
                "cannot reach {place}: {cause}; check that it is running, the address, and http or https"
            )),
            _ => Failure::surroundings(format!("{place}: {cause}")),
        }
    }
}
