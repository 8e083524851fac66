use std::{net::SocketAddr, path::PathBuf, time::Duration};

use levelmill_coordinator::{
    Access, Coordinator, Options, Proofs, SHELVE_AFTER, Tls, alive_during,
};
use levelmill_spec::Fingerprints;
use tokio::{
    net::{TcpListener, TcpSocket},
    task::JoinSet,
};

use super::MemoryArgs;
use crate::{
    connection::{self, SECRET_BYTES},
    console,
    exit::{Exit, Failure, Result},
    files,
    logging::LogArgs,
    program::registry,
    signals,
};

/// Thousands of workers reconnect at once after a restart.
const BACKLOG: u32 = 4_096;

#[derive(clap::Args)]
pub struct Args {
    /// Where to serve gRPC; port 0 takes a free one, and the address is printed
    #[arg(long, default_value = "127.0.0.1:7420", value_name = "HOST:PORT")]
    listen: String,
    /// Where to serve the dashboard and /metrics; off loopback they take the designers' token
    #[arg(long, value_name = "HOST:PORT")]
    http: Option<String>,
    /// Keep the state in this Redis (redis://, rediss:// or redis+sentinel://) [env: LEVELMILL_REDIS]
    #[arg(long, value_name = "URL", conflicts_with = "data")]
    redis: Option<String>,
    /// Keep the state in this folder [default without Redis: levelmill-data]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// A file with the designers' token, in place of LEVELMILL_TOKEN
    #[arg(long, env = "LEVELMILL_TOKEN_FILE", hide_env_values = true, value_name = "FILE")]
    token_file: Option<PathBuf>,
    /// A file with the workers' token, in place of LEVELMILL_WORKER_TOKEN
    #[arg(long, env = "LEVELMILL_WORKER_TOKEN_FILE", hide_env_values = true, value_name = "FILE")]
    worker_token_file: Option<PathBuf>,
    /// Serve gRPC over TLS with this PEM certificate chain
    #[arg(
        long,
        env = "LEVELMILL_TLS_CERT",
        hide_env_values = true,
        value_name = "FILE",
        requires = "tls_key"
    )]
    tls_cert: Option<PathBuf>,
    /// The certificate's PEM private key
    #[arg(
        long,
        env = "LEVELMILL_TLS_KEY",
        hide_env_values = true,
        value_name = "FILE",
        requires = "tls_cert"
    )]
    tls_key: Option<PathBuf>,
    /// Who proves the levels
    #[arg(long, env = "LEVELMILL_PROOFS", hide_env_values = true, value_enum, default_value_t = Provers::Local, value_name = "WHO")]
    proofs: Provers,
    /// Listen off loopback with no token, open to anyone who can reach it
    #[arg(long)]
    insecure: bool,
    #[command(flatten)]
    memory: MemoryArgs,
    #[command(flatten)]
    logs: LogArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Provers {
    /// The coordinator, so that no worker can get a false level in
    Local,
    /// A worker other than the finder, whose word is taken
    Workers,
}

pub async fn run(args: Args) -> Result {
    args.logs.start();
    args.memory.apply();
    let designer = connection::token(args.token_file.as_deref(), "LEVELMILL_TOKEN")?;
    let worker = connection::token(args.worker_token_file.as_deref(), "LEVELMILL_WORKER_TOKEN")?;
    let access = Access::new(designer, worker).map_err(Failure::input)?;
    let tls = match args.tls_cert.as_ref().zip(args.tls_key.as_ref()) {
        Some((cert, key)) => Some(Tls {
            certificate: files::read(cert, SECRET_BYTES)?,
            key: files::read(key, SECRET_BYTES)?,
        }),
        None => None,
    };
    let scheme = if tls.is_some() { "https" } else { "http" };
    let loopback_only = access.is_open() && !args.insecure;
    let (listener, address) = bind(&args.listen, loopback_only).await?;
    let http = match &args.http {
        Some(address) => Some(bind(address, loopback_only).await?),
        None => None,
    };
    if tls.is_some() && http.as_ref().is_some_and(|(_, address)| !address.ip().is_loopback()) {
        tracing::warn!("TLS does not cover the dashboard; reach it through a tunnel or a proxy");
    }
    // Every worker is a socket. If the limit cannot be raised, a small cluster still fits it.
    _ = rlimit::increase_nofile_limit(1 << 20);

    let redis = args
        .redis
        .or_else(|| connection::variable("LEVELMILL_REDIS").filter(|_| args.data.is_none()));
    let folder = args.data.unwrap_or_else(|| "levelmill-data".into());
    let options = Options {
        registry: registry(),
        fingerprints: Fingerprints::of(registry()).map_err(Failure::input)?,
        adopts_stored_jobs: true,
        proofs: match args.proofs {
            Provers::Local => Proofs::Local,
            Provers::Workers => Proofs::Workers,
        },
        shelve_after: SHELVE_AFTER,
    };
    let starting = async {
        let store = connection::open_store(redis.as_deref(), &folder).await?;
        if redis.is_none() {
            tracing::info!("the state is kept in {}", folder.display());
        }
        Ok::<_, Failure>(Coordinator::start(store, options).await?)
    };
    let (http, coordinator) = match http {
        Some((listener, address)) => {
            tracing::info!("opening the store; /healthz answers on http://{address}");
            let (listener, started) =
                alive_during(listener, starting).await.map_err(cannot_listen(address))?;
            (Some((listener, address)), started?)
        }
        None => (None, starting.await?),
    };
    let server =
        levelmill_coordinator::serve(&coordinator, listener, &access, tls).map_err(|error| {
            Failure::input(format!("cannot use the TLS certificate and key: {error:?}"))
        })?;
    let stop = signals::listen()?;
    let mut server = tokio::spawn(server);
    console::say(format_args!("listening on {scheme}://{address}"))?;
    let mut dashboard = JoinSet::new();
    if let Some((listener, address)) = http {
        let site = levelmill_coordinator::serve_http(&coordinator, listener, &access)
            .map_err(cannot_listen(address))?;
        dashboard.spawn(site);
        console::say(format_args!("dashboard on http://{address}"))?;
    }

    tokio::select! {
        // A breakdown ends the servers too, and is the one to tell.
        biased;
        cause = coordinator.broken_down() => return Err(Failure::surroundings(cause)),
        Some(ended) = dashboard.join_next() => return Err(Failure::surroundings(format!("the dashboard stopped: {ended:?}"))),
        ended = &mut server => return Err(Failure::surroundings(format!("the server stopped: {ended:?}"))),
        () = signals::stopped(stop) => tracing::info!("stopping"),
    }
    coordinator.stop().await?;
    // Clients that are slow to hang up will find out by themselves.
    _ = tokio::time::timeout(Duration::from_secs(1), server).await;
    Ok(Exit::Done)
}

async fn bind(address: &str, loopback_only: bool) -> Result<(TcpListener, SocketAddr)> {
    let wrong = |cause: &dyn std::fmt::Display| {
        Failure::input(format!(
            "`{address}` is no HOST:PORT to listen on ({cause}); write it as 127.0.0.1:7420"
        ))
    };
    let resolved = tokio::net::lookup_host(address)
        .await
        .map_err(|error| wrong(&error))?
        .min_by_key(SocketAddr::is_ipv6);
    let resolved = resolved.ok_or_else(|| wrong(&"it has no address"))?;
    if loopback_only && !resolved.ip().is_loopback() {
        return Err(Failure::input(format!(
            "{address} is open to other machines; set the tokens LEVELMILL_TOKEN and LEVELMILL_WORKER_TOKEN, or pass --insecure"
        )));
    }
    let listen = || {
        let socket = if resolved.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        socket.set_reuseaddr(cfg!(unix))?;
        socket.bind(resolved)?;
        let listener = socket.listen(BACKLOG)?;
        listener.local_addr().map(|bound| (listener, bound))
    };
    listen().map_err(cannot_listen(address))
}

fn cannot_listen(address: impl std::fmt::Display) -> impl FnOnce(std::io::Error) -> Failure {
    move |error| Failure::surroundings(format!("cannot listen on {address}: {error}"))
}
