# The sample team builds booking and boarding for an island ferry line. The company, the people
# and the incidents are invented. story.go says what each key means.
repository:
  files:
    - README.md
    - apps/scanner/Feedback.kt
    - apps/scanner/ScanActivity.kt
    - apps/shop/checkout.html
    - apps/shop/sailings.html
    - infra/deploy.yaml
    - services/boarding/manifest.go
    - services/boarding/validate.go
    - services/booking/changes.go
    - services/booking/holds/redis.go
    - services/payments/refunds.go
    - services/reports/month_end.sql
    - services/timetable/gtfs.go
  moved: {services/timetable: services/sailings}
  git_branch: later-changes
  changed: [apps/shop/checkout.html, services/booking/changes.go]
past:
  - writer: Ines
    decisions:
      - ago: 364
        on: datastore:Postgres
        title: One Postgres cluster for everything that is money or a seat
        set: {version: "16", hosting: managed}
        why: |
          We are five people. Every extra kind of database is another thing to back up, upgrade
          and be woken by. A service that wants something else has to say why here.
      - ago: 362
        on: service:Booking
        title: Replace the vendor's reservation system with our own
        set: {language: go, owner: bookings, paths: "services/booking/**"}
        link: [DEPENDS_ON datastore:Postgres]
        refs: ["doc:https://example.com/ferry/docs/own-booking"]
        why: |
          The vendor models a sailing as an aircraft: one seat each, no cars, no tides. We pay for
          every workaround and wait a season for it. Owning the core is cheaper by the second year.
      - ago: 355
        on: service:Timetable
        title: Keep the timetable apart from bookings
        set: {owner: operations, source: spreadsheet, paths: "services/timetable/**"}
        link: [DEPENDS_ON datastore:Postgres]
        why: |
          Operations change sailings daily and must never need a deploy of Booking to do it. They
          plan in a spreadsheet today, so we import that and do not ask them to change yet.
      - ago: 353
        on: service:Booking
        title: A booking refers to a sailing by id, never by time
        link: [CALLS service:Timetable]
        why: |
          Departures slip with the tide. When the 14:10 becomes the 14:45 it is still the same
          sailing, and its passengers must still be on it.
      - ago: 341
        on: app:Web shop
        title: Render the shop on the server
        set: {rendering: server, owner: bookings}
        link: [CALLS service:Booking, CALLS service:Timetable]
        why: |
          Half of our sales are made on a phone with one bar, in the queue on the quay. The
          prototype as a single-page app took 19 s to show a price there. Plain HTML takes 2 s.
          The templates are in `apps/shop`.
      - ago: 334
        on: infra:Deploys
        title: Deploy from main on every merge
        set: {trigger: merge, platform: containers}
        why: |
          Small changes are easy to undo. The vendor's quarterly releases were each a lost weekend.
          The steps are in `infra/deploy.yaml`.
      - ago: 290
        on: infra:Deploys
        title: "Dead end: Kubernetes"
        why: |
          Three weeks in, we had a cluster and no product work. For eight services the managed
          container platform does all that we used. Look again if we pass thirty.
      - ago: 262
        on: policy:Passenger data
        title: Keep passenger names for 90 days after a sailing
        set: {retention: 90d}
        why: |
          The coastguard needs a manifest for every crossing and may ask for it later. After that
          a name is only a liability, so bookings keep their amounts and lose their people.
      - ago: 205
        on: infra:Deploys
        title: No deploys on summer Friday afternoons
        set: {freeze: "Fri 12:00-20:00, Jun-Aug"}
        refs: ["incident:https://example.com/ferry/incidents/9"]
        why: |
          A fifth of the week's passengers board in those eight hours. A harmless migration locked
          a table for 40 s and the queue reached the roundabout.
      - ago: 188
        on: service:Timetable
        title: Import sailings from the GTFS feed
        set: {source: gtfs}
        why: |
          A merged cell in the spreadsheet cancelled a whole Sunday. Operations already publish
          GTFS for the journey planners, and it can be validated before we load it.

  - writer: you
    decisions:
      - ago: 348
        on: service:Seat holds
        title: Hold seats with row locks during checkout
        set: {storage: row-locks, hold_time: 10m, owner: bookings}
        link: [DEPENDS_ON datastore:Postgres]
        why: |
          Nobody should type in a card number and then learn that the boat is full. A lock on the
          sailing is the simplest thing that is correct.
      - ago: 346
        on: service:Booking
        title: Take a hold before asking for payment
        link: [CALLS service:Seat holds]
        why: Charging first and refunding on a full boat costs us the card fee and the customer.
      - ago: 327
        on: service:Boarding
        title: Check each ticket against the server at the gate
        set: {validation: online, owner: harbour, manifest_refresh: 5m, paths: "services/boarding/**"}
        link: [CALLS service:Booking]
        why: |
          One source of truth means that a refunded ticket stops working at once, and a copied
          one works only the first time.
      - ago: 325
        on: app:Gate scanner
        title: Use rugged Android handsets as scanners
        set: {device: android, owner: harbour}
        link: [CALLS service:Boarding]
        why: |
          Deckhands scan in the rain, in gloves, walking down a line of cars. Fixed gates would
          only suit the one harbour that has a terminal building.
      - ago: 311
        on: service:Mailer
        title: Send confirmations from a queue, not from the request
        set: {channel: email, retries: "3"}
        why: A slow mail provider was adding four seconds to checkout, and a failed one lost the sale.
      - ago: 283
        on: service:Seat holds
        title: "Dead end: advisory locks per deck"
        why: |
          Finer locks helped until everyone wanted the same deck, which is what a sell-out is. The
          load test still ran out of connections at 300 buyers.
      - ago: 279
        on: datastore:Redis
        title: Allow Redis for data that may be lost
        set: {persistence: "off", hosting: managed}
        why: The exception to one database. If losing it costs more than a retry, it does not go here.
      - ago: 278
        on: service:Seat holds
        title: Move holds to Redis, with expiring keys
        set: {storage: redis}
        link: [DEPENDS_ON datastore:Redis]
        unlink: [DEPENDS_ON datastore:Postgres]
        refs: ["incident:https://example.com/ferry/incidents/4", "pr:https://example.com/ferry/pull/212"]
        why: |
          When the festival sailings went on sale, 900 people queued behind **one row lock** and took
          the whole shop down with them.

          - A hold is a key with a time to live, so nothing has to sweep up after abandoned baskets.
          - Losing Redis loses holds, not bookings: `Booking` checks capacity again when it commits.
      - ago: 231
        on: service:Boarding
        title: Cache each sailing's manifest in Redis
        set: {manifest_refresh: 1m}
        link: [DEPENDS_ON datastore:Redis]
        why: |
          Loading 600 foot passengers in twelve minutes leaves about a second a scan. The lookup
          alone took 700 ms. From the cache it takes 40.
      - ago: 176
        on: feature:Waitlist
        title: Offer freed places to the waitlist for two hours
        set: {offer_window: 2h, order: first-come}
        link: [PART_OF service:Booking, CALLS service:Seat holds]
        why: |
          People were refreshing the page all night for a car space. Two hours is long enough to
          see a message at work, and short enough to try the next in line the same day.

  - writer: Priya
    decisions:
      - ago: 338
        on: service:Payments
        title: Never let a card number touch our servers
        set: {provider: hosted-page, owner: payments, paths: "services/payments/**"}
        link: [DEPENDS_ON datastore:Postgres]
        why: The provider's hosted page is a little ugly, and keeps our yearly audit to one questionnaire.
      - ago: 318
        on: service:Pricing
        title: Price from a fare table that Finance can edit
        set: {peak_model: calendar, quote_validity: 15m, rounding: cent, owner: payments}
        link: [DEPENDS_ON datastore:Postgres]
        why: |
          Fares are approved by the island council each spring. A table with dates in it can be
          shown to them, and checked by people who do not read code.
      - ago: 316
        on: service:Booking
        title: Booking asks for quotes and payments, and does no sums
        link: [CALLS service:Pricing, CALLS service:Payments]
        why: The prototype worked out VAT in two places, and they disagreed about dogs.
      - ago: 297
        on: feature:Islander fares
        title: Prove residency once a year, not at each booking
        set: {proof: yearly}
        link: [PART_OF service:Pricing]
        why: Islanders cross three times a week. The council's register is the proof, and we copy it each spring.
      - ago: 249
        on: service:Payments
        title: Give every charge an idempotency key
        set: {idempotency: booking-id}
        refs: ["incident:https://example.com/ferry/incidents/7"]
        why: |
          On a weak signal people press Pay again. We charged 31 families twice over the Easter
          weekend. With the booking's id as the key, the second press returns the first result.
      - ago: 222
        on: service:Pricing
        title: "Dead end: a rules engine for fares"
        why: |
          It could express every discount, and nobody could say why a given trip cost what it did.
          Finance asked for the table back after nine days.
      - ago: 140
        on: service:Payments
        title: Reconcile with the provider every night
        set: {reconciliation: nightly}
        why: Webhooks go missing about once in 4,000. Finance found that out before we did, at the quarter's end.

  - writer: Tomas
    decisions:
      - ago: 304
        on: feature:Vehicle deck
        title: Sell the car deck by the vehicle
        set: {capacity_unit: vehicles}
        link: [PART_OF service:Booking]
        why: It is how the paper system counted, and how the crew talk about a load.
      - ago: 243
        on: feature:Vehicle deck
        title: Sell the car deck by the lane metre
        set: {capacity_unit: lane-metres, reserve: 6m}
        refs: ["incident:https://example.com/ferry/incidents/8"]
        why: |
          Eleven camper vans count as eleven cars and fill the room of twenty. We left four booked
          cars on the quay. Six metres stay unsold for the ambulance.
      - ago: 236
        on: app:Mobile app
        title: Ship the shop in a native shell, for wallet passes and push
        set: {rendering: webview, owner: bookings}
        link: [CALLS service:Booking]
        why: People want the ticket on the lock screen and a warning of delays. Nothing else needs to be native.
      - ago: 214
        on: datastore:Event bus
        title: Publish changes through an outbox table
        set: {transport: outbox}
        link: [DEPENDS_ON datastore:Postgres]
        why: |
          Three services now care when a sailing changes. Writing the event in the same transaction
          as the change means that it is sent exactly when the change is real.
      - ago: 211
        on: datastore:Event bus
        title: "Dead end: Kafka"
        why: Our busiest day has 60,000 events. The smallest managed cluster cost more than the database.
      - ago: 197
        on: service:Mailer
        title: Text people when their sailing changes
        set: {channel: email+sms}
        link: [READS datastore:Event bus]
        why: Nobody reads email while driving to the harbour. Calls to the office fell by half in the trial.
      - ago: 193
        on: service:Mailer
        title: Rename Mailer to Notifications
        link: [RENAMED_TO service:Notifications]
        why: It sends more texts than emails now, and people kept looking for a second service.
      - ago: 192
        on: service:Notifications
        title: Operations own the wording of every message
        set: {templates: operations, owner: operations}
        why: They are the ones who answer the phone when a message is unclear.
      - ago: 158
        on: service:Seat holds
        title: Hold seats for 20 minutes
        set: {hold_time: 20m}
        why: One checkout in eight times out while someone walks to the car to read its number plate.
    offline: true

  - writer: Kofi
    decisions:
      - ago: 269
        on: infra:Harbour network
        title: Give each harbour a 4G router
        set: {uplink: 4g}
        why: Only the mainland terminal can get fibre. The others are a hut and a ramp.
      - ago: 170
        on: infra:Monitoring
        title: Page on failed bookings and scans, not on servers
        set: {paging: symptoms}
        link: [WATCHES service:Booking, WATCHES service:Boarding]
        why: Of last month's 44 pages, 41 were about a machine that was busy and fine.
      - ago: 157
        on: service:Seat holds
        title: Hold seats for 5 minutes
        set: {hold_time: 5m}
        why: On a sell-out, abandoned baskets make a boat look full for ten minutes, and people give up.
      - ago: 121
        on: service:Boarding
        title: "Dead end: satellite uplinks"
        why: |
          The dish at North Quay lost its signal whenever the ferry was alongside, which is the
          only time that we need it.
      - ago: 104
        on: app:Gate scanner
        title: Beep differently for a car and for a foot passenger
        set: {feedback: tones}
        why: In low sun the crew cannot see the screen, and were waving cars through on foot tickets.

  - writer: Tomas # back from a week on the islands, and pushes

  - writer: Ines
    decisions:
      - ago: 151
        on: service:Seat holds
        title: Hold for 20 minutes, or 5 when a sailing is nearly full
        set: {hold_time: 20m, hold_time_when_scarce: 5m}
        settles: true
        why: |
          Tomas and Kofi are each right about a different day. The short hold starts when less
          than a tenth of a deck is left, and the shop shows the countdown.
      - ago: 132
        on: feature:Storm rebooking
        title: Rebook cancelled sailings automatically
        set: {priority: "medical, islanders, then by booking time"}
        link: [PART_OF service:Booking, READS datastore:Event bus, CALLS service:Notifications]
        refs: ["doc:https://example.com/ferry/docs/storm-review"]
        why: |
          The first autumn gale cancelled six sailings and the office took 1,100 calls. Now
          everyone is offered the next crossing with room, and can say no with one tap.
      - ago: 96
        on: datastore:Postgres
        title: Add a read replica for reports
        set: {replicas: "1"}
        why: Finance's month-end query and the Monday morning rush kept meeting.
      - ago: 83
        on: policy:Public API
        title: Open a booking API to coach operators
        set: {status: proposed, versioning: by-date}
        link: [CALLS service:Booking]
        why: Four operators retype 200 passengers a week into the shop. This waits on the council's view of resale.
      - ago: 61
        on: service:Timetable
        title: Refuse a sailing that the tide does not allow
        set: {tide_check: blocking}
        why: We sold 80 tickets for a crossing on which the ramp would have been two metres above the deck.
      - ago: 45
        on: datastore:Postgres
        title: Upgrade Postgres in the winter timetable
        set: {version: "17"}
        why: It is the only season with a night that has no freight sailing.
    rules:
      - ago: 44
        on: service:Booking
        title: Never write a passenger's name to a log
        why: Logs are kept for a year and names for 90 days. Log the booking's id, and look the name up.

  - writer: Priya
  - writer: Kofi
  - writer: Tomas

  - writer: you
    reads_inbox: true
    decisions:
      - ago: 38
        on: app:Web shop
        title: Show how full each sailing is
        set: {availability: three-bands}
        why: Exact numbers caused a rush at ten left. Plenty, filling and nearly full moved people to quieter boats.
      - ago: 27
        on: service:Booking
        title: Allow free changes until an hour before sailing
        set: {change_cutoff: 1h}
        why: With a fee, people simply did not turn up, and their car space sailed empty.
      - ago: 13
        on: service:Boarding
        title: Sign tickets, and check them on the scanner
        set: {validation: signed-qr}
        unlink: [DEPENDS_ON datastore:Redis]
        refs: ["incident:https://example.com/ferry/incidents/23"]
        why: |
          North Quay lost its signal for 50 minutes and the crew boarded 412 people by eye. A
          signed code can be checked with **no network at all**, on the handsets that we have.
      - ago: 9
        on: service:Boarding
        title: Send scanners a list of revoked tickets
        set: {revocation: deny-list, manifest_refresh: 30s}
        refs: ["pr:https://example.com/ferry/pull/640"]
        why: |
          A signature cannot be taken back, so a refunded ticket would still board. The list
          for a whole day is four kilobytes, which gets through on the weakest signal.

  - writer: Kofi
    unaware: true
    decisions:
      - ago: 11
        on: service:Boarding
        title: Run a small server in every harbour
        set: {validation: harbour-server, owner: platform}
        link: [DEPENDS_ON infra:Harbour network]
        refs: ["doc:https://example.com/ferry/docs/harbour-servers"]
        why: |
          Scanners that work alone cannot tell each other what they have seen, so one ticket could
          board at both ramps. A box in the hut keeps **one manifest for the quay** while the
          uplink is down, and catches up afterwards.

          - The coastguard's head count stays exact, which is a condition of our licence.
          - Seven boxes cost less than one delayed sailing.
          - The catch: somebody has to take a boat to restart one.
      - ago: 6
        on: service:Pricing
        title: Keep quotes for an hour, so that they can be cached
        set: {quote_validity: 60m, peak_model: weekends-only}
        why: |
          Pricing is two thirds of our database load, and nearly all of it is the same dozen
          questions. With peaks only at weekends, a day's fares fit in one cached page.

  - writer: Priya
    unaware: true
    decisions:
      - ago: 20
        on: service:Payments
        title: Refund cancelled sailings without being asked
        set: {refunds: automatic}
        why: The law gives us seven days, and handling each claim by email cost more than the average fare.
      - ago: 8
        on: service:Notifications
        title: Send nothing at night unless a sailing is cancelled
        set: {quiet_hours: "22:00-06:30"}
        why: The nightly reconciliation woke 140 people to tell them about a refund.
      - ago: 7
        on: service:Pricing
        title: Raise fares as a sailing fills
        set: {peak_model: by-load, quote_validity: 5m}
        refs: ["doc:https://example.com/ferry/docs/fares-by-load"]
        why: |
          The calendar calls all of August peak, yet the early boat leaves half empty. Three
          steps by load would fill it. Islander fares stay fixed.

  - writer: Tomas
    unaware: true
    decisions:
      - ago: 5
        on: service:Notifications
        title: Try push first, and text only if it is not opened
        set: {fallback_after: 10m}
        why: Texts are now our third largest bill, and six passengers in ten have the app.
      - ago: 17
        on: app:Mobile app
        title: Keep tickets on the phone for use offline
        set: {tickets: stored}
        why: The app showed a spinner at the one moment when it mattered.
      - ago: 15
        on: feature:Vehicle deck
        title: Look up a vehicle's length from its plate
        set: {length_source: registry}
        why: Asked to measure their own van, people are optimistic by 70 cm on average.
      - ago: 4
        on: service:Pricing
        title: Follow the school holidays, and round fares for cash
        set: {peak_model: school-holidays, rounding: half-euro}
        why: |
          Our peak is when the schools are out, and that moves each year. Pursers also sell on
          board, and are tired of carrying coppers.

  - writer: Mei
    decisions:
      - ago: 3
        on: feature:Waitlist
        title: Cut the waitlist offer to 30 minutes on the day of sailing
        set: {offer_window: "2h, or 30m on the day"}
        refs: ["pr:https://example.com/ferry/pull/655"]
        why: |
          A space freed at noon for the 15:00 could be offered to only one person before the boat
          left. Last month 46 car spaces sailed empty while people were waiting for them.
      - ago: 2
        on: feature:Assisted travel
        title: Book wheelchair spaces like any other capacity
        set: {capacity_unit: spaces}
        link: [PART_OF service:Booking, CALLS service:Seat holds]
        why: It was a free-text note that the crew read after the lift had been blocked in by cars.
      - ago: 1
        on: infra:Monitoring
        title: Make a real booking every minute, and page if it fails
        set: {probe: 1m}
        why: At night there is too little traffic for an error rate to mean anything.

  - writer: Mei
    in_checkout: true
    proposals:
      - ago: 1
        on: service:Booking
        title: Allow free changes until 20 minutes before sailing
        set: {change_cutoff: 20m}
        refs: ["pr:https://example.com/ferry/pull/661"]
        why: |
          Most people who miss a boat know it only on the road. With the shorter waitlist offer,
          a space that is given up half an hour before can still be sold.

  - writer: Tomas
    comments:
      Allow free changes until 20 minutes before sailing: Cars are marshalled into lanes 30 minutes before. Could this be for foot passengers only?
      Run a small server in every harbour: Two of the huts have no mains power in winter.

  - writer: you

live:
  - writer: Ines
    decisions:
      - on: service:Timetable
        title: Publish live delays in the feed
        set: {realtime: gtfs-rt}
        why: The bus company will hold the connection for us, if its system can see that we are late.
  - writer: Mei
    decisions:
      - on: app:Web shop
        title: Show the number of car spaces once fewer than five are left
        set: {availability: bands-then-count}
        why: A family with two cars cannot tell from "nearly full" whether to book.
  - writer: Priya
    decisions:
      - on: policy:Passenger data
        title: Keep names for 13 months, for chargebacks
        set: {retention: 13mo}
        why: A bank can dispute a payment for a year, and we lose each case in which we cannot say who sailed.
  - writer: Kofi
    unaware: true
    decisions:
      - on: policy:Passenger data
        title: Delete names after 30 days
        set: {retention: 30d}
        why: The coastguard has confirmed that it never asks after four weeks. What we do not have cannot leak.
  - writer: Tomas
    decisions:
      - on: feature:Vehicle deck
        title: "Dead end: packing the deck with a solver"
        why: It found room for two more cars, in an order in which they could not have driven off.
  - writer: Ines
    decisions:
      - on: infra:Deploys
        title: Send a twentieth of traffic to a new version first
        set: {rollout: canary}
        why: Both of this month's bad deploys showed in the first hundred requests.
  - writer: Mei
    decisions:
      - on: feature:Assisted travel
        title: Show the crew who needs the lift before loading starts
        link: [CALLS service:Boarding]
        why: Those cars have to go on first, to be parked beside it.
  - writer: Priya
    decisions:
      - on: service:Payments
        title: Invoice freight customers monthly
        set: {freight_terms: monthly}
        why: The dairy's driver was paying for each crossing with his own card.
  - writer: Kofi
    decisions:
      - on: infra:Harbour network
        title: Put a second carrier's SIM in each router
        set: {uplink: dual-4g}
        why: The two networks have their masts on different hills, and have never been down together.
  - writer: Tomas
    decisions:
      - on: app:Mobile app
        title: Show the lane to queue in on the lock screen
        set: {live_activity: lane}
        why: It is the one question that the marshal is asked, two hundred times a sailing.
