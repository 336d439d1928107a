# Create the app at https://api.slack.com/apps with "From a manifest".
# This one is for Socket Mode. `footnote manifest --url URL` prints one for HTTP, and
# `footnote manifest --agent-view` one with Slack's agent view, which guests can't use.
display_information:
  name: Footnote
  description: Answers your team's questions from your team's own documents, with citations.
  background_color: "#1f3a5f"
features:
  bot_user:
    display_name: Footnote
    always_online: true
  app_home:
    home_tab_enabled: true
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  slash_commands:
    - command: /footnote
      description: Add, list and ask about your team's documents
      usage_hint: add | ask | search | list | remove | flags | settings | status | help
      should_escape: true
  shortcuts:
    - name: Add to Footnote
      type: message
      callback_id: add_to_footnote
      description: Keep this message's thread and files as a source for answers
    - name: Flag answer
      type: message
      callback_id: flag_answer
      description: Report one of Footnote's answers as wrong
oauth_config:
  scopes:
    bot:
      - app_mentions:read
      - chat:write
      - commands
      - files:read
      # Reading a thread for a follow-up, and keeping the threads that people save.
      - channels:history
      - groups:history
      - im:history
      - mpim:history
      # Knowing who will read a reply.
      - channels:read
      - groups:read
      - im:read
      - mpim:read
      - users:read
      # Offering user groups as a channel's experts.
      - usergroups:read
settings:
  event_subscriptions:
    bot_events:
      - app_mention
      - app_home_opened
      - message.channels
      - message.groups
      - message.im
      - message.mpim
      - member_joined_channel
      - member_left_channel
      - user_change
      - team_join
      - channel_shared
      - channel_unshared
      - channel_id_changed
      - channel_left
      - group_left
      - channel_deleted
      - group_deleted
      - file_deleted
  interactivity:
    is_enabled: true
  socket_mode_enabled: true
  org_deploy_enabled: false
  token_rotation_enabled: false
