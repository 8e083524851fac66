//! The gRPC server: its services, their guards, and the two ways to reach it.

mod designer;
mod turn;
mod work;

use std::{sync::Arc, time::Duration};

use levelmill_proto::{
    DESCRIPTORS, SUBMIT_BYTES, WORK_BYTES, designer_server::DesignerServer, work_server::WorkServer,
};
use tokio::{io::DuplexStream, net::TcpListener};
use tokio_stream::StreamExt;
use tonic::{
    Request, Status,
    service::{Routes, interceptor::InterceptedService},
    transport::{Error, Identity, Server, ServerTlsConfig, server::TcpIncoming},
};
use tonic_health::{ServingStatus, server::HealthReporter};

use crate::{Access, Coordinator, access::Role};

const KEEPALIVE: Duration = Duration::from_secs(20);
const STREAMS_PER_CONNECTION: u32 = 32;

/// A certificate chain and its private key, both PEM.
pub struct Tls {
    pub certificate: Vec<u8>,
    pub key: Vec<u8>,
}

/// Implements both gRPC services.
struct Service(Arc<Coordinator>);

/// Checks the TLS settings at once, and returns the server, which runs until the coordinator stops.
pub fn serve(
    coordinator: &Arc<Coordinator>,
    listener: TcpListener,
    access: &Access,
    tls: Option<Tls>,
) -> Result<impl Future<Output = Result<(), Error>> + use<>, Error> {
    let mut server = Server::builder()
        .http2_keepalive_interval(Some(KEEPALIVE))
        .http2_keepalive_timeout(Some(KEEPALIVE))
        .max_concurrent_streams(STREAMS_PER_CONNECTION);
    if let Some(Tls { certificate, key }) = tls {
        server = server.tls_config(
            ServerTlsConfig::new()
                .identity(Identity::from_pem(certificate, key))
                .timeout(KEEPALIVE),
        )?;
    }
    let (reporter, health) = tonic_health::server::health_reporter();
    coordinator.spawn("reporting health", report_health(coordinator.clone(), reporter));
    let reflection = || {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(DESCRIPTORS)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
    };
    let routes = routes(coordinator, access)
        .add_service(health)
        .add_service(reflection().build_v1().expect("the descriptors are built in"))
        .add_service(reflection().build_v1alpha().expect("the descriptors are built in"));
    // The builder's TCP settings do not reach a listener that is handed in.
    let incoming =
        TcpIncoming::from(listener).with_nodelay(Some(true)).with_keepalive(Some(KEEPALIVE));
    let stopped = coordinator.shutdown.clone().cancelled_owned();
    Ok(server.add_routes(routes).serve_with_incoming_shutdown(incoming, stopped))
}

/// Serves one connection that has no socket, and returns its other end.
pub fn serve_in_process(coordinator: &Arc<Coordinator>) -> DuplexStream {
    let (ours, theirs) = tokio::io::duplex(1 << 20);
    let incoming = tokio_stream::once(Ok::<_, std::io::Error>(ours)).chain(tokio_stream::pending());
    let server = Server::builder()
        .add_routes(routes(coordinator, &Access::default()))
        .serve_with_incoming(incoming);
    // With no socket it cannot fail, and a client would notice if it did.
    coordinator.spawn("serving", async move { _ = server.await });
    theirs
}

fn routes(coordinator: &Arc<Coordinator>, access: &Access) -> Routes {
    let designer =
        DesignerServer::new(Service(coordinator.clone())).max_decoding_message_size(SUBMIT_BYTES);
    let work = WorkServer::new(Service(coordinator.clone())).max_decoding_message_size(WORK_BYTES);
    // The guard runs before a message is read, so a stranger cannot make the server buffer one.
    Routes::new(InterceptedService::new(designer, guard(access.clone(), Role::Designer)))
        .add_service(InterceptedService::new(work, guard(access.clone(), Role::Worker)))
}

fn guard(
    access: Access,
    needed: Role,
) -> impl FnMut(Request<()>) -> Result<Request<()>, Status> + Clone {
    let access = Arc::new(access);
    move |request| {
        let header = request.metadata().get("authorization").and_then(|value| value.to_str().ok());
        match access.role(header.and_then(|header| header.strip_prefix("Bearer "))) {
            role if role >= needed => Ok(request),
            Role::Worker => {
                Err(Status::permission_denied("this is the workers' token; use the designers'"))
            }
            _ => Err(Status::unauthenticated("the token is missing or wrong; set LEVELMILL_TOKEN")),
        }
    }
}

/// The server as a whole is healthy while it runs. Its two services are while the store answers.
async fn report_health(coordinator: Arc<Coordinator>, reporter: HealthReporter) {
    loop {
        let troubled = coordinator.scheduler().store_problem.is_some();
        let status = if troubled { ServingStatus::NotServing } else { ServingStatus::Serving };
        for service in ["levelmill.v1.Designer", "levelmill.v1.Work"] {
            reporter.set_service_status(service, status).await;
        }
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
}
