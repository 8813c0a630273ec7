export function operationsTemplate(id: string): string {
  return `id: ${JSON.stringify(id)}

# What the agent may ask for.
capabilities:
  - { name: get_service_status, description: Check the health of a service, read_only: true }
  - { name: search_logs, description: Search the logs of a service, read_only: true }
  - name: restart_service
    description: Restart a service
    title: "Restart {args.service} in {args.environment}"
    input:
      type: object
      required: [service, environment]
      properties:
        service: { type: string }
        environment: { enum: [staging, production] }
  - name: scale_service
    description: Change how many replicas a service has
    title: "Scale {args.service} to {args.replicas} in {args.environment}"
    input:
      type: object
      required: [service, environment, replicas]
      properties:
        service: { type: string }
        environment: { enum: [staging, production] }
        replicas: { type: integer, minimum: 0 }
  - name: deploy_release
    description: Deploy a release of a service
    title: "Deploy {args.service} {args.version} to {args.environment}"
    input:
      type: object
      required: [service, environment, version]
      properties:
        service: { type: string }
        environment: { enum: [staging, production] }
        version: { type: string }

# The strictest entry that matches a call wins, whatever the order.
# Each auto entry says just what may run, so a mistake in another entry lets nothing more through.
boundaries:
  auto:
    - get_service_status
    - search_logs
    - capability: [restart_service, deploy_release]
      when: args.environment == "staging"
    - capability: scale_service
      when: args.environment == "staging" && args.replicas <= 10
  ask_first:
    - capability: [restart_service, scale_service, deploy_release]
      when: args.environment != "staging"
      expires_after: 1h
    - { capability: scale_service, when: args.replicas > 10 }
  never:
    - "delete_*"
    - "drop_*"
    - capability: scale_service
      when: args.environment != "staging" && args.replicas == 0
      reason: That would take the service down

# An agent that keeps restarting a service has not found the fault.
limits:
  - name: restarts-per-service
    capability: restart_service
    per: [args.service, args.environment]
    max: 3
    window: 1h
    then: ask_first

# For a call that no entry matches.
default: ask_first
`;
}

export const operationsTests = `  - name: a restart in staging runs
    capability: restart_service
    args: { service: api, environment: staging }
    expect: allow
  - name: a deployment to production needs a person
    capability: deploy_release
    args: { service: api, environment: production, version: "1.4.0" }
    expect: ask
  - name: production is never scaled to nothing
    capability: scale_service
    args: { service: api, environment: production, replicas: 0 }
    expect: deny
    reason: boundary_never
  - name: nothing is deleted
    capability: delete_database
    expect: deny
`;
