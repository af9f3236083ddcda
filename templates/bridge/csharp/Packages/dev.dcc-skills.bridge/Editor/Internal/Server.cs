using System;
using System.Collections.Generic;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Threading;

namespace DccSkills.Internal
{
    /// <summary>The network thread: accepts, greets, and answers or queues each request.</summary>
    sealed class Server : IDisposable
    {
        // The thread never blocks for longer, because a domain reload waits for it.
        const int TickMicroseconds = 20000;
        const int MessagesInARow = 256;

        readonly Socket listener = new Socket(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp);
        readonly List<Connection> connections = new List<Connection>();
        readonly string session;
        readonly string token;
        readonly Work work;
        readonly Thread thread;
        volatile bool isStopping;

        public Server(string session, string token, Work work)
        {
            this.session = session;
            this.token = token;
            this.work = work;
            listener.Bind(new IPEndPoint(IPAddress.Loopback, 0));
            listener.Listen(Limits.Clients + Limits.Strangers);
            listener.Blocking = false;
            Port = ((IPEndPoint)listener.LocalEndPoint).Port;
            thread = new Thread(Run) { Name = "dcc-skills", IsBackground = true };
            thread.Start();
        }

        public int Port { get; }

        /// <summary>Returns once the thread has ended and every socket is closed.</summary>
        public void Dispose()
        {
            isStopping = true;
            thread.Join();
        }

        void Run()
        {
            while (!isStopping)
                Turn(TickMicroseconds);
            // A call that is still in a socket gets its refusal, and so is known not to have run.
            var until = Clock.Steady + Limits.LingerTime;
            while ((Turn(TickMicroseconds) || connections.Any(each => each.HasUnsent)) && Clock.Steady < until)
            {
            }
            listener.Close();
            connections.ForEach(each => each.Close());
        }

        /// <summary>Attend to the sockets once, and tell whether any had input.</summary>
        bool Turn(int microseconds)
        {
            var readable = connections.Select(each => each.Socket).Append(listener).ToList();
            var writable = connections.Where(each => each.HasUnsent).Select(each => each.Socket).ToList();
            try
            {
                Socket.Select(readable, writable.Count > 0 ? writable : null, null, microseconds);
                foreach (var connection in connections)
                {
                    connection.Write();
                    if (readable.Contains(connection.Socket))
                        Attend(connection);
                }
                if (readable.Contains(listener))
                    Accept();
            }
            catch (SocketException)
            {
                // With no descriptor to spare, the listener stays ready and we would spin.
                Thread.Sleep(microseconds / 1000);
            }
            Sweep();
            work.Tick();
            return readable.Count > 0;
        }

        void Accept()
        {
            var arrival = new Connection(listener.Accept());
            var strangers = connections.FindAll(each => !each.HasGreeted);
            if (strangers.Count >= Limits.Strangers)
                strangers[0].Abandon();
            connections.Add(arrival);
        }

        void Sweep()
        {
            foreach (var connection in connections.FindAll(each => each.HasExpired))
            {
                if (connection.IsOpen)
                {
                    connection.Refuse(new OperationException($"no greeting came within {Limits.GreetingTime} seconds", "timeout"));
                    continue;
                }
                connection.Close();
                connections.Remove(connection);
            }
        }

        void Attend(Connection client)
        {
            try
            {
                for (var count = 0; count < MessagesInARow; count++)
                {
                    var message = client.Receive();
                    if (message == null)
                        return;
                    if (client.HasGreeted)
                        Handle(client, message);
                    else
                        Greet(client, message);
                }
            }
            catch (OperationException error)
            {
                client.Refuse(error);
            }
            catch (Exception error)
            {
                client.Refuse(Runner.Unexpected(error, "internal"));
            }
        }

        void Greet(Connection client, Table greeting)
        {
            var protocol = greeting.Integer("protocol");
            if (protocol != Frames.Protocol)
            {
                throw new OperationException(
                    $"this bridge speaks protocol {Frames.Protocol}, not {protocol}; "
                    + "install it again from the dcc-skills that you call it with",
                    "unsupported");
            }
            if (!IsToken(greeting.Text("token")))
                throw new OperationException("the token is not this session's", "invalid_params");
            if (connections.Count(each => each.HasGreeted && each.IsOpen) >= Limits.Clients)
                throw new OperationException($"the bridge is at its limit of {Limits.Clients} clients", "host_busy");
            client.Admit();
            client.Send(new Table { ["protocol"] = Frames.Protocol, ["session"] = session });
        }

        /// <summary>It takes as long wherever the difference is.</summary>
        bool IsToken(string offered)
        {
            return offered.Length == token.Length && offered.Zip(token, (a, b) => a ^ b).Sum() == 0;
        }

        /// <summary>A request with no id cannot be answered, and throws.</summary>
        void Handle(Connection client, Table request)
        {
            var id = request.Integer("id");
            try
            {
                var result = Answer(client, request);
                if (result != null)
                    client.Send(new Table { ["id"] = id, ["result"] = result });
            }
            catch (OperationException error)
            {
                client.Send(new Table { ["id"] = id, ["error"] = Frames.Error(error) });
            }
        }

        /// <summary>Null where the queue answers.</summary>
        Table Answer(Connection client, Table request)
        {
            if (request.Flaw != null)
                throw new OperationException($"the request holds {request.Flaw}", "invalid_params");
            var method = request.Text("method");
            switch (method)
            {
                case "status":
                    return work.Status();
                case "cancel":
                    var id = request.Integer("call");
                    work.Cancel(call => (call as AwaitedCall)?.Is(client, id) == true);
                    return new Table();
                case "job_status":
                    return work.JobReport(request.Text("job"));
                case "job_cancel":
                    var job = request.Text("job");
                    work.Cancel(call => (call as JobCall)?.Job.Id == job);
                    return work.JobReport(job);
                case "call":
                case "documents":
                    work.Submit(client, request);
                    return null;
                default:
                    throw new OperationException($"Unity's bridge has no method `{method}`", "unsupported");
            }
        }
    }
}
