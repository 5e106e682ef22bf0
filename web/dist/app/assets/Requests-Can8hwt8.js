import{c,f,i,t}from"./bits-B-_Uck56.js";import{$ as h,H as a,Q as r,X as p,bn as e,c as l,gn as u,m,o,s,un as d}from"./Switches-BT9BFXAH.js";import{n}from"./names-Elfxak7e.js";var g=d(),_=a(`
  query MyRequests($after: String) {
    viewer {
      id
      shopRequests(first: 20, after: $after) {
        edges { cursor node { id kind status reason createdAt shop { id name } changes { field to } } }
        pageInfo { ...More }
      }
    }
  }
`),v={OPEN:[`Waiting`,`indigo`],APPROVED:[`Approved`,`teal`],REJECTED:[`Rejected`,`gray`]};function y(){let a=m(_,{});return g.jsxs(p,{className:`reading`,gap:`sm`,children:[g.jsx(o,{children:u(`My requests`)}),g.jsx(l,{screen:a,children:({viewer:r})=>g.jsx(s,{screen:a,of:r?.shopRequests,empty:u(`Shops that you add, correct or claim will appear here.`),children:({node:{id:a,kind:r,status:p,reason:l,createdAt:m,shop:o,changes:s}})=>g.jsxs(`article`,{className:`card`,children:[g.jsxs(i,{children:[g.jsx(h,{fw:600,truncate:!0,children:o?g.jsx(e,{to:`/shops/${o.id}`,className:`whole`,children:o.name}):s.find(({field:c})=>c===`name`)?.to}),g.jsx(f,{color:v[p][1],flex:`none`,children:u(v[p][0])})]}),g.jsxs(i,{children:[g.jsx(t,{parts:[u(n[r])]}),g.jsx(c,{at:m})]}),l&&g.jsx(h,{size:`sm`,children:u(`Reason: {{reason}}`,{reason:l})})]},a)})}),g.jsx(r,{component:e,to:`/shops/new`,variant:`default`,children:u(`Add a missing shop`)})]})}export{y as default};